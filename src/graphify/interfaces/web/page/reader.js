// The open note. It follows the state: another visit shows another note, and an edit draws the same one again.

import { api } from "./api.js";
import { button, byId, element, fill, keyed, prose, titleOf } from "./dom.js";
import { forgetImages, showImages } from "./images.js";
import { rendered, showInGraph } from "./links.js";
import { clearOnward, relatedNotes, showBacklinks, showRelated } from "./onward.js";
import { blockSaying, blocksIn, markPassage, nearest } from "./passage.js";
import { bringIntoView, returnTo, spotIn } from "./spot.js";
import { explore, keep, kept, state, turnTo, watch } from "./state.js";

const [reader, scroller, article] = [byId("reader"), byId("note-scroller"), byId("note")];

let visit = null; // the one that is on the page, or on its way
let drawn = null; // what the article shows of it, as JSON
let latest = 0; // the number of the last request; an answer to any other is dropped
let failed = null; // the number of the last one that failed
let opener = null; // the key of the control that gets the focus back

const notify = (text) => byId("note-notice").replaceChildren(...prose(text));

function rememberSpot() {
  if (drawn && visit === state.visit) keep(`spot ${visit}`, spotIn(scroller));
}

function pager({ part, parts }) {
  const turn = (label, to) => keyed(label, Object.assign(button("action", () => turnTo(to), label), { disabled: to < 1 || to > parts }));
  return parts > 1 && element("nav.strip.pager", turn("Previous", part - 1), element("span.faint", `Part ${part} of ${parts}`), turn("Next", part + 1));
}

/** A note that starts with its own title has it once. */
function titleFor({ title }, blocks) {
  const heading = element("h2.note-title", title);
  const first = blocks.find((block) => !block.matches(".properties"));
  if (first?.matches(".level-1") && first.textContent.trim().toLowerCase() === title.toLowerCase()) {
    Object.assign(heading.dataset, first.dataset);
    blocks.splice(blocks.indexOf(first), 1);
  }
  return heading;
}

/** Mark the passage, and return what to bring into view. Its line is trusted only on arrival, before any edit. */
function mark({ line }) {
  const blocks = blocksIn(article);
  if (line === null || !blocks.length) return null;
  if (state.anchor) return markPassage(blocks, nearest(blocks, line), "");
  const key = `passage ${visit}`;
  const known = kept(key);
  const saying = blockSaying(blocks, known ?? state.quote, line);
  const block = saying ?? (known === null && nearest(blocks, line));
  if (!block) return null;
  if (known === null) keep(key, saying ? state.quote : block.textContent.slice(0, 300));
  return markPassage(blocks, block, state.quote);
}

function draw(reading) {
  const { title, blocks, part, parts, line, is_cut: isCut } = reading;
  const isLost = state.anchor.length > 1 && line === null && !state.part;
  notify(isLost ? `This note has no “${state.anchor.slice(1)}”.` : "");
  byId("note-obsidian").href = reading.obsidian_url;
  showBacklinks(reading);
  const content = JSON.stringify([title, blocks, part, parts, line]);
  if (content === drawn) return; // drawing it again would drop the text that the user has selected
  const spot = drawn ? spotIn(scroller) : kept(`spot ${visit}`);
  const hadFocus = article.contains(document.activeElement);
  drawn = content;
  const body = blocks.map(rendered);
  const heading = titleFor(reading, body);
  const ending = isCut && part === parts ? "The rest has too much markup to be read." : !body.length && "There is no text to show.";
  fill(article, [heading, pager(reading), element("div.markdown", ...body), ending && element("p.empty", ending), pager(reading)]);
  const passage = mark(reading);
  showImages(scroller, () => {
    if (spot) returnTo(spot, scroller);
    else if (passage) bringIntoView(passage, scroller, state.anchor ? 0.05 : 0.25);
  });
  if (hadFocus) scroller.focus({ preventScroll: true });
  if (!spot && passage && document.activeElement === scroller) { // so that Tab and a screen reader go on from there
    Object.assign(passage.closest("[data-line]"), { tabIndex: -1 }).focus({ preventScroll: true });
  }
}

/** A note that is gone may have turned private, so its text goes too. */
function showGone() {
  rememberSpot();
  drawn = null;
  clearOnward();
  article.replaceChildren(element("h2.note-title", titleOf(state.note)));
  notify("This note is gone. It was moved, deleted or made private, or it cannot be read.");
}

async function load() {
  const request = ++latest;
  const { note: path, line, anchor, part } = state;
  const query = new URLSearchParams(Object.entries({ path, line, anchor, part }).filter(([, value]) => value !== null));
  const [answer] = await Promise.allSettled([api(`reading?${query}`)]);
  if (request !== latest) return;
  const isGone = answer.reason?.status === 404;
  reader.ariaBusy = null;
  reader.classList.toggle("gone", isGone);
  if (isGone) return showGone();
  if (answer.reason) {
    notify(answer.reason.message);
    failed = request;
    return;
  }
  const spot = !drawn && kept(`spot ${visit}`);
  draw(answer.value);
  const scrolled = scroller.scrollTop;
  const hits = await relatedNotes(path).catch(() => []); // the page says so itself when the server is gone
  if (request !== latest) return;
  const hasStayed = scroller.scrollTop === scrolled;
  showRelated(hits);
  if (spot && hasStayed) returnTo(spot, scroller); // it may lie among them
}

function returnFocus() {
  const control = opener && document.querySelector(`[data-key="${CSS.escape(opener)}"]`);
  (control || byId("graph-notice").querySelector("button"))?.focus({ preventScroll: true });
}

function arrive() {
  const wasOpen = !reader.hidden;
  opener = document.activeElement.closest("#lists, #cards") ? document.activeElement.dataset.key : wasOpen && opener;
  [visit, drawn] = [state.visit, null];
  reader.hidden = !state.note;
  byId("desk").classList.toggle("reading", !reader.hidden);
  clearOnward();
  forgetImages();
  notify("");
  if (!state.note) {
    latest++;
    article.replaceChildren();
    if (wasOpen) returnFocus();
    return;
  }
  article.replaceChildren(element("h2.note-title", titleOf(state.note)), element("p.empty.opening", "Opening the note…"));
  byId("note-path").textContent = byId("note-path").title = state.note;
  byId("note-back").hidden = !state.steps;
  reader.ariaBusy = "true";
  scroller.scrollTop = 0;
  scroller.focus({ preventScroll: true });
}

watch(["isOnline"], () => state.isOnline && failed === latest && load());

watch(["visit", "revision"], () => {
  if (state.revision === null) return; // the page is not unlocked yet
  if (visit !== state.visit) arrive();
  if (state.note) load();
});

scroller.addEventListener("scroll", rememberSpot);
scroller.addEventListener("toggle", rememberSpot, true);
scroller.addEventListener("click", rememberSpot, true); // a link may be followed before the last scroll is reported
byId("note-back").onclick = () => history.back();
byId("note-close").onclick = () => explore();
byId("note-graph").onclick = () => showInGraph(state.note);
reader.onkeydown = ({ key }) => {
  if (key === "Escape") explore();
};
