// What is selected, searched for and filtered, and the address that says so. history.js keeps it in the URL.

const MAX_DEPTH = 3;
const FACET_KEYS = ["in", "type", "tag", "relation", "confidence"];
// `picking` is whether the end of a path is being asked for. `gone` is the key and value that name what the graph lacks.
const NOTHING = { note: null, to: null, community: null, depth: 1, query: "", picking: false, gone: null };

const state = { ...NOTHING };
const filters = { only: Object.fromEntries(FACET_KEYS.map((key) => [key, new Set()])), from: "", until: "", undated: true };

function readAddress(address) {
  const given = new URLSearchParams(address);
  const node = (key) => nodeAt.get(asListed(given.get(key) ?? "")) ?? null;
  const day = (key) => (days.length > 1 && /^\d{4}-\d\d-\d\d$/.test(given.get(key)) ? given.get(key) : "");
  const note = node("note");
  const selection = { note, to: note && node("to"), community: note ? null : communities.get(given.get("community")) ?? null };
  const lacking = (note ? ["to"] : ["note", "community"]).find((key) => given.get(key) && !selection[key]);
  Object.assign(state, selection, {
    depth: Math.max(1, Math.min(MAX_DEPTH, parseInt(given.get("depth"), 10) || 1)),
    query: given.get("q") ?? "",
    picking: Boolean(note) && given.get("pick") === "end",
    gone: lacking ? [lacking, given.get(lacking)] : null,
  });
  for (const key of FACET_KEYS) filters.only[key] = new Set(given.getAll(key));
  Object.assign(filters, { from: day("from"), until: day("until"), undated: given.get("undated") !== "no" });
}

function filterPairs() {
  return [
    ...FACET_KEYS.flatMap((key) => [...filters.only[key]].map((value) => [key, value])),
    ["from", filters.from], ["until", filters.until], ["undated", !filters.undated && "no"],
  ].filter(([, value]) => value);
}

/** The URL's fragment, without its `#`. */
function currentAddress() {
  const { note, to, community, depth, query, picking, gone } = state;
  const pairs = [
    ["note", note?.path], ["to", to?.path], ["community", community?.id], gone ?? [],
    ["depth", depth > 1 && depth], ["pick", picking && "end"], ["q", query],
  ];
  return String(new URLSearchParams([...pairs.filter(([, value]) => value), ...filterPairs()]));
}

function go(selection, { move = true } = {}) {
  takeStep(() => {
    Object.assign(state, NOTHING, selection);
    refresh();
    if (move) frameSelection();
    else holdCamera();
  });
}

/** While the end of a path is being asked for, that is what a choice of node means. */
const choose = (node, how) => (state.picking ? go({ note: state.note, to: node }) : go({ note: node }, how));

function setQuery(query) {
  takeStep(() => {
    state.query = query;
    refresh();
    frameSelection();
  }, "search");
}

function askForPathEnd() {
  if (!state.note) return;
  takeStep(() => {
    Object.assign(state, { to: null, gone: null, query: "", picking: true });
    refresh();
  }, "search");
  searchBox.focus();
}
