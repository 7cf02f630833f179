// All that the page's parts share. Where the user is lives in the browser's history, so Back, Forward and reload work.

const START = {
  note: null, // the path of the note being read
  line: null, // where its passage starts,
  quote: "", // and what it says
  anchor: "", // or a link's `#Heading` or `#^block`
  part: null, // of a very long note, once the user has turned to one
  visit: "", // new each time a note is chosen; the scroll position is kept under it
  graph: "", // the viewer's own address: its selection and filters
  search: null, // `how` (recall or ask), `text`, and for a question the `id` that its answer is kept under
  steps: 0, // how many Back can undo
};

/** Read it anywhere. Change it only with `go`, `amend`, `setRevision` and `setOnline`. */
export const state = { ...START, revision: null, isOnline: false };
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

/** Whether the server answers. What failed meanwhile may be tried again. */
export const setOnline = (isOnline) => set({ isOnline });

/** What a bookmark or another tab gets. A question is left out, since opening it would ask a model again. */
export function addressOf({ note, line, anchor, graph, search }) {
  const pairs = Object.entries({ note, line, anchor, graph: !note && graph, recall: search?.how === "recall" && search.text });
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value)));
  return query ? `/#${query}` : "/";
}

function placeAt(hash) {
  const given = new URLSearchParams(hash.slice(1));
  return {
    note: given.get("note"),
    line: parseInt(given.get("line"), 10) || null,
    anchor: given.get("anchor") ?? "",
    graph: given.has("note") ? selecting(given.get("note"), "") : given.get("graph") ?? "",
    search: given.get("recall") ? { how: "recall", text: given.get("recall") } : null,
  };
}

function write(how, change) {
  const place = { ...Object.fromEntries(Object.keys(START).map((key) => [key, state[key]])), ...change };
  history[how](place, "", addressOf(place));
  set(place);
}

/** Take a step that Back undoes. */
export const go = (change) => write("pushState", { ...change, steps: state.steps + 1 });

/** Change where the user is, without a step. */
export const amend = (change) => write("replaceState", change);

/** The viewer's address with this node selected, and its filters as they are. */
export function selecting(node, graph = state.graph) {
  const address = new URLSearchParams(graph);
  for (const key of ["to", "community", "pick", "q"]) address.delete(key);
  address.set("note", node);
  return String(address);
}

/** Open a note: at its top, at the passage that starts on `line` and says `quote`, or at an `anchor`. */
export function read({ path, line = null, quote = "", anchor = "" }, graph = selecting(path)) {
  const isSame = path === state.note && line === state.line && quote === state.quote && anchor === state.anchor && !state.part;
  (isSame ? amend : go)({ note: path, line, quote, anchor, part: null, graph, visit: crypto.randomUUID() });
}

export const turnTo = (part) => go({ part, visit: crypto.randomUUID() });

/** Put the note away, and give the graph its room. */
export const explore = (graph = state.graph) => go({ ...START, search: state.search, graph });

/** Take up the place that the history has, or else the one in the address. */
export function followHistory() {
  if (history.state) return set(history.state);
  return amend({ ...START, ...placeAt(location.hash), visit: crypto.randomUUID() });
}

// What belongs to a step but comes after it, such as an answer or a scroll position, stays with this tab.
export const keep = (key, value) => sessionStorage.setItem(`graphify ${key}`, JSON.stringify(value));
export const kept = (key) => JSON.parse(sessionStorage.getItem(`graphify ${key}`));
