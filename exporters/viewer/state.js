// What is selected and filtered. It lives in the URL, so a view can be bookmarked and Back works.

const MAX_DEPTH = 3;
const FACET_KEYS = ["in", "type", "tag", "relation", "confidence"];
const NOTHING = { note: null, to: null, community: null, depth: 1 };

const state = { ...NOTHING, picking: false };
const filters = { only: Object.fromEntries(FACET_KEYS.map((key) => [key, new Set()])), from: "", until: "", undated: true };

function readUrl() {
  const given = new URLSearchParams(location.hash.slice(1));
  const note = nodeAt.get(given.get("note")) ?? null;
  const day = (key) => (days.length > 1 && /^\d{4}-\d\d-\d\d$/.test(given.get(key)) ? given.get(key) : "");
  Object.assign(state, {
    note,
    to: (note && nodeAt.get(given.get("to"))) ?? null,
    community: note ? null : communities.get(given.get("community")) ?? null,
    depth: Math.max(1, Math.min(MAX_DEPTH, parseInt(given.get("depth"), 10) || 1)),
    picking: false,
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

function writeUrl(how) {
  const { note, to, community, depth } = state;
  const selection = [["note", note?.path], ["to", to?.path], ["community", community?.id], ["depth", depth > 1 && depth]];
  const query = String(new URLSearchParams([...selection.filter(([, value]) => value), ...filterPairs()]));
  if (query !== location.hash.slice(1)) history[how](null, "", `#${query}`);
}

function go(selection, { move = true } = {}) {
  Object.assign(state, NOTHING, selection, { picking: false });
  searchBox.value = "";
  writeUrl("pushState");
  refresh();
  if (move) frameSelection();
}

/** While the end of a path is being asked for, that is what a choice of node means. */
const choose = (node, how) => (state.picking ? go({ note: state.note, to: node }) : go({ note: node }, how));

function askForPathEnd() {
  if (!state.note) return;
  state.picking = true;
  searchBox.value = "";
  refresh();
  searchBox.focus();
}
