// Recall and ask.

import { api, isPassing } from "./api.js";
import { announce, button, byId, counted, element, empty, fill, keyed, prose, verbatim } from "./dom.js";
import { toNote } from "./links.js";
import { explore, go, keep, kept, state, watch } from "./state.js";

const SLOW = 1000; // milliseconds, after which the quotes are shown while a chat model writes
const MAX_ASKING = 2;
const MODEL_WAIT = 180; // seconds
const [box, results] = [byId("query"), byId("results")];
const asking = new Map(); // the questions that are under way, by id, each with what calls it off
let latest = 0; // only the last search is shown, whichever comes back last
let shown = null; // as JSON

function hitRow({ path, line, title, score, snippet, location, via, superseded_by: newer, labels }) {
  const bar = Object.assign(element("span.score.end"), { title: `Score ${score.toFixed(2)}` });
  bar.style.setProperty("--share", `${score * 100}%`);
  return toNote("row", { path, line, quote: snippet, isForNote: true },
    element("span.strip", element("span.title", title), bar),
    element("span.said", snippet),
    via.length > 1 && element("span.via", `via ${via.map((node) => labels[node] ?? title).join(" → ")}`),
    newer && element("span", element("span.chip.warn", `superseded by ${labels[newer]}`)),
    element("span.faint", `${path}, ${location}`));
}

function hitRows({ hits }) {
  const corrected = hits[0]?.corrected_query ? `, showing results for “${hits[0].corrected_query}”` : "";
  return [counted(hits.length, "note") + corrected, ...(hits.length ? hits.map(hitRow) : [empty("Nothing found. Try other words.")])];
}

function answerRows({ answer, citations, model, corrected_query, model_failure: failed, waitingFor }) {
  const text = answer.split(/(?<= (?:\[\d+\])*)\[(\d+)\]/).flatMap((part, at) => {
    const cited = at % 2 && citations[part - 1];
    if (!cited) return at % 2 ? `[${part}]` : verbatim(part);
    return Object.assign(toNote("cite", cited, part), { title: cited.title });
  });
  const sources = citations.map(({ path, line, title, location, quote }, at) => toNote("row", { path, line, quote },
    element("span.strip", element("span.cite", String(at + 1)), element("span.title", title)),
    model && element("span.said", quote),
    element("span.faint", `${path}, ${location}`)));
  const heading = model ? `Answer by ${model}` : citations.length ? "Answer, quoted from the notes" : "Answer";
  const corrected = corrected_query ? `, showing results for “${corrected_query}”` : "";
  const notice = failed ? `The chat model failed, so the notes are quoted. ${failed}` : waitingFor && `Waiting for ${waitingFor} to answer…`;
  return [heading + corrected, notice && element("p.notice", ...prose(notice)), element("p.answer", ...text), ...sources];
}

const failure = (error) => ({ failed: error.message, isPassing: isPassing(error) });

function show(found) {
  results.ariaBusy = null;
  if (shown === JSON.stringify(found)) return; // drawing it again would drop the text that the user has selected
  shown = JSON.stringify(found);
  const [title, ...rows] = found.failed ? ["Failed", empty(found.failed)] : found.hits ? hitRows(found) : answerRows(found);
  const clear = keyed("clear", button("link.faint.end", clearSearch, "Clear"));
  fill(results, [element("div.strip", element("h2", title), clear), ...rows]);
  announce(title);
}

/** Recall runs again after an edit. A question is put once: it would be logged again, and a model may charge for it. */
async function showResults() {
  const request = ++latest;
  const { search, revision } = state;
  if (!search || revision === null || asking.has(search.id)) return;
  const found = search.how === "ask"
    ? kept(`answer ${search.id}`) ?? { failed: "The page was left before the answer came. Ask again." }
    : await api("recall", "POST", { query: search.text }).catch(failure);
  if (request === latest) show(found);
}

function startSearch() {
  const { search } = state;
  if (box.value.trim() !== (search?.text ?? "")) box.value = search?.text ?? "";
  if (results.hidden || search?.how === "ask") {
    fill(results, [empty("Reading the notes…")]);
    shown = null;
  }
  Object.assign(results, { hidden: !search, ariaBusy: "true" });
  byId("lists").scrollTop = 0;
  showResults();
}

async function showQuotes(question, id) {
  const found = await api("quotes", "POST", { question }).catch(() => null); // the answer itself will say what is wrong
  if (found?.waiting_for && asking.has(id) && state.search?.id === id) show({ ...found.quoted, waitingFor: found.waiting_for });
}

async function ask(text) {
  const id = crypto.randomUUID();
  const stop = new AbortController();
  // A browser opens six connections to a server, and a hanging model must not take them all.
  if (asking.size >= MAX_ASKING) asking.values().next().value.abort();
  asking.set(id, stop);
  go({ search: { how: "ask", text, id } });
  const slow = setTimeout(showQuotes, SLOW, text, id);
  const answer = await api("ask", "POST", { question: text, wait: MODEL_WAIT }, stop.signal).catch(failure);
  clearTimeout(slow);
  if (!stop.signal.aborted) keep(`answer ${id}`, answer);
  asking.delete(id);
  if (state.search?.id === id) showResults();
}

function clearSearch() {
  box.value = "";
  if (state.search) go({ search: null });
  box.focus();
}

watch(["search"], startSearch);
watch(["revision"], showResults);
watch(["isOnline"], () => {
  if (!state.isOnline || !state.search || !JSON.parse(shown)?.failed) return;
  const key = `answer ${state.search.id}`;
  if (kept(key)?.isPassing) keep(key, { failed: "The server is back. Ask again." });
  showResults();
});

byId("find").onsubmit = (event) => {
  event.preventDefault();
  const text = box.value.trim();
  if (!text) clearSearch();
  else if (event.submitter?.value === "ask") ask(text);
  else if (state.search?.how === "recall" && state.search.text === text) startSearch();
  else go({ search: { how: "recall", text } });
};

function focusBox() {
  if (!box.checkVisibility({ visibilityProperty: true })) explore(); // on a narrow screen a note covers it
  box.focus();
  box.select();
}

box.oninput = () => box.value || clearSearch();

/** Whether the key was ours. */
function press({ key, shiftKey, target }) {
  const stops = [box, ...byId("lists").querySelectorAll("section:not([hidden]) .row")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (key === "Enter" && shiftKey && target === box) byId("ask").click();
  else if (key === "/" && !target.matches("input:not([type=checkbox]), textarea")) focusBox();
  else if (key === "Escape" && target.closest("aside")) clearSearch();
  else if (step && stops.includes(target)) stops[stops.indexOf(target) + step]?.focus();
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (!event.isComposing && !event.ctrlKey && !event.metaKey && !event.altKey && press(event)) event.preventDefault();
});
