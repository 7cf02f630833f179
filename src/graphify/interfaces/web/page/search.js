// Recall and ask.

import { api } from "./api.js";
import { announce, button, byId, counted, element, empty, fill, keyed, verbatim } from "./dom.js";
import { toNote } from "./links.js";

const [box, results] = [byId("query"), byId("results")];
let asked = null; // only the latest is shown, whichever comes back last

function hitRow({ path, title, score, snippet, location, via, superseded_by: newer, labels }) {
  const bar = Object.assign(element("span.score.end"), { title: `Score ${score.toFixed(2)}` });
  bar.style.setProperty("--share", `${score * 100}%`);
  return toNote("row", { path },
    element("span.strip", element("span.title", title), bar),
    element("span.said", snippet),
    via.length > 1 && element("span.via", `via ${via.map((node) => labels[node] ?? title).join(" → ")}`),
    newer && element("span", element("span.chip.warn", `superseded by ${labels[newer]}`)),
    element("span.faint", `${path}, ${location}`));
}

async function recalled(query) {
  const { hits } = await api("recall", "POST", { query });
  const corrected = hits[0]?.corrected_query ? `, showing results for “${hits[0].corrected_query}”` : "";
  return [counted(hits.length, "note") + corrected, ...(hits.length ? hits.map(hitRow) : [empty("Nothing found. Try other words.")])];
}

async function answered(question) {
  const { answer, citations, model, corrected_query } = await api("ask", "POST", { question });
  const text = answer.split(/(?<= (?:\[\d+\])*)\[(\d+)\]/).flatMap((part, at) => {
    const cited = at % 2 && citations[part - 1];
    if (!cited) return at % 2 ? `[${part}]` : verbatim(part);
    return Object.assign(toNote("cite", cited, part), { title: cited.title });
  });
  const sources = citations.map(({ path, title, location, quote }, at) => toNote("row", { path },
    element("span.strip", element("span.cite", String(at + 1)), element("span.title", title)),
    model && element("span.said", quote),
    element("span.faint", `${path}, ${location}`)));
  const heading = model ? `Answer by ${model}` : citations.length ? "Answer, quoted from the notes" : "Answer";
  const corrected = corrected_query ? `, showing results for “${corrected_query}”` : "";
  return [heading + corrected, element("p.answer", ...text), ...sources];
}

async function run(search) {
  asked = search;
  const [title, ...rows] = await search.how(search.text).catch((error) => ["Failed", empty(error.message)]);
  if (asked !== search) return;
  const clear = keyed("clear", button("link.faint.end", clearSearch, "Clear"));
  fill(results, [element("div.strip", element("h2", title), clear), ...rows]);
  results.hidden = false;
  results.ariaBusy = null;
  announce(title);
}

function clearSearch() {
  [asked, box.value, results.hidden] = [null, "", true];
  box.focus();
}

/** After an edit. A question is not put again: it would be logged again, and a model may charge for it. */
export const recallAgain = () => asked?.how === recalled && run({ ...asked });

byId("find").onsubmit = (event) => {
  event.preventDefault();
  const [text, how] = [box.value.trim(), event.submitter?.value === "ask" ? answered : recalled];
  if (!text) return clearSearch();
  if (results.hidden || how === answered) fill(results, [empty("Reading the notes…")]);
  Object.assign(results, { hidden: false, ariaBusy: "true" });
  byId("lists").scrollTop = 0;
  return run({ text, how });
};

box.oninput = () => box.value || clearSearch();

/** Whether the key was ours. */
function press({ key, shiftKey, target }) {
  const stops = [box, ...byId("lists").querySelectorAll("section:not([hidden]) .row")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (key === "Enter" && shiftKey && target === box) byId("ask").click();
  else if (key === "/" && !target.matches("input:not([type=checkbox])")) box.focus(), box.select();
  else if (key === "Escape" && target.closest("aside")) clearSearch();
  else if (step && stops.includes(target)) stops[stops.indexOf(target) + step]?.focus();
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (!event.isComposing && !event.ctrlKey && !event.metaKey && !event.altKey && press(event)) event.preventDefault();
});
