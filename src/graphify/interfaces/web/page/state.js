// All that the page's parts share. Where the user is lives in the browser's history, so Back, Forward and reload work.

const START = {
  note: null, // the path of the note being read
  line: null, // where its passage starts,
  quote: "", // and what it says
  anchor: "", // or a link's `#Heading` or `#^block`
  visit: "", // new each time a note is chosen; the scroll position is kept under it
  graph: "", // the viewer's own address: its selection and filters
  search: null, // `how` (recall or ask) and `text`, and the `answer` once a question has one
};

/** Read it anywhere. Change it only with `go`, `amend` and `setRevision`. */
export const state = { ...START, revision: null };
const watchers = [];

/** Call `listener` whenever one of these parts of the state has changed. */
export function watch(keys, listener) {
  watchers.push({ keys, listener });
}

function set(change) {
  const changed = Object.keys(change).filter((key) => JSON.stringify(change[key]) !== JSON.stringify(state[key]));
  Object.assign(state, change);
  for (const { keys, listener } of watchers) {
    if (keys.some((key) => changed.includes(key))) listener();
  }
}

/** The vault's revision changes whenever a note does. */
export const setRevision = (revision) => set({ revision });

/** What a bookmark or another tab gets. A question is left out, since opening it would ask a model again. */
export function addressOf({ note, line, anchor, search }) {
  const pairs = Object.entries({ note, line, anchor, recall: search?.how === "recall" && search.text });
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value)));
  return query ? `/#${query}` : "/";
}

export function placeAt(hash) {
  const given = new URLSearchParams(hash.slice(1));
  return {
    note: given.get("note"),
    line: parseInt(given.get("line"), 10) || null,
    anchor: given.get("anchor") ?? "",
    search: given.get("recall") ? { how: "recall", text: given.get("recall") } : null,
  };
}

function write(how, change) {
  const { revision: _, ...place } = { ...state, ...change };
  history[how](place, "", addressOf(place));
  set(place);
}

/** Take a step that Back undoes. */
export const go = (change) => write("pushState", change);

/** Change where the user is, without a step. */
export const amend = (change) => write("replaceState", change);

/** The viewer's address with this node selected, and its filters as they are. */
export function selecting(node, graph = state.graph) {
  const address = new URLSearchParams(graph);
  for (const key of ["to", "community"]) address.delete(key);
  address.set("note", node);
  return String(address);
}

/** Open a note: at its top, at the passage that starts on `line` and says `quote`, or at an `anchor`. */
export function read({ path, line = null, quote = "", anchor = "" }, graph = selecting(path)) {
  const isSame = path === state.note && line === state.line && quote === state.quote && anchor === state.anchor;
  (isSame ? amend : go)({ note: path, line, quote, anchor, graph, visit: crypto.randomUUID() });
}

/** Put the note away, and give the graph its room. */
export const explore = (graph = state.graph) => go({ ...START, search: state.search, graph });

/** Take up the place that the history has, or else the one in the address. */
export function followHistory() {
  if (history.state) return set(history.state);
  const place = placeAt(location.hash);
  return amend({ ...START, ...place, visit: crypto.randomUUID(), graph: place.note ? selecting(place.note, "") : "" });
}
