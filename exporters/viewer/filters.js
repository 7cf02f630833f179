// Filters and the date sliders. Ticks in one group add up; the groups narrow each other.

const MANY_CHOICES = 12;

/** `a/b/c` also counts as `a` and `a/b`, as in Obsidian. */
function tagsOf(node) {
  const own = node.kind === "tag" ? [node.path.slice("tag:".length)] : node.tags.map((tag) => tag.toLowerCase());
  return [...new Set(own.flatMap((tag) => tag.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"))))].filter(Boolean);
}

const FACETS = {
  in: { title: "Community", items: nodes, values: (node) => [node.community.id] },
  type: { title: "Type", items: nodes, values: (node) => [node.type] },
  tag: { title: "Tag", items: nodes, values: tagsOf },
  relation: { title: "Relation", items: links, values: (link) => [link.kind.relation] },
  confidence: { title: "Confidence", items: links, values: (link) => [link.kind.confidence] },
};

function applyFilters() {
  const test = (items) => {
    const active = FACET_KEYS.filter((key) => FACETS[key].items === items && filters.only[key].size);
    return (item) => active.every((key) => FACETS[key].values(item).some((value) => filters.only[key].has(value)));
  };
  const [nodePasses, linkPasses] = [test(nodes), test(links)];
  const inPeriod = ({ date }) => (date ? date >= filters.from && (!filters.until || date <= filters.until) : filters.undated);
  for (const node of nodes) node.shown = nodePasses(node) && inPeriod(node);
  for (const link of links) link.allowed = linkPasses(link);
  for (const community of communities.values()) community.shown = community.members.filter((node) => node.shown);
  showFilters();
  gatherLinks();
}

function showFilters() {
  const clear = byId("clear-filters");
  clear.hidden = !filterPairs().length;
  if (!clear.hidden) {
    const shown = nodes.filter((node) => node.shown).length;
    clear.textContent = `Clear · ${number(shown)} of ${counted(nodes.length, "node")}, ${counted(links.filter(isShown).length, "link")}`;
  }
  for (const box of byId("filters").querySelectorAll("[type=checkbox]")) box.checked = filters.only[box.name].has(box.value);
  for (const title of byId("filters").querySelectorAll("summary")) title.dataset.count = filters.only[title.dataset.key].size || "";
  const positions = {
    from: days.filter((day) => day < filters.from).length,
    until: days.findLastIndex((day) => !filters.until || day <= filters.until),
  };
  for (const [end, position] of Object.entries(positions)) {
    Object.assign(byId(end), { max: days.length - 1, value: position });
    byId(end).ariaValueText = byId(`${end}-day`).textContent = filters[end] || (days[position] ?? "");
  }
  byId("undated").checked = filters.undated;
}

function filtersChanged(kind = "filter") {
  takeStep(() => {
    applyFilters();
    refresh();
  }, kind);
}

function clearFilters() {
  for (const ticked of Object.values(filters.only)) ticked.clear();
  Object.assign(filters, { from: "", until: "", undated: true });
  filtersChanged(null);
}

function facetGroup(key) {
  const { title, items, values } = FACETS[key];
  const counts = new Map();
  for (const item of items) for (const value of values(item)) counts.set(value, (counts.get(value) ?? 0) + 1);
  if (!counts.size) return "";
  const nameOf = (value) => ({ in: communities.get(value)?.name, tag: `#${value}`, confidence: value.toLowerCase() }[key] ?? value);
  const choices = [...counts.keys()].sort((one, other) => counts.get(other) - counts.get(one));
  function choice(value) {
    const box = Object.assign(element("input"), { type: "checkbox", name: key, value, checked: filters.only[key].has(value) });
    box.onchange = () => {
      filters.only[key][box.checked ? "add" : "delete"](value);
      filtersChanged();
    };
    return element("label.tick", box, key === "in" && dot(communities.get(value).color), nameOf(value), element("span.faint", number(counts.get(value))));
  }
  const list = element("div", paged(choices, choice, MANY_CHOICES));
  const narrow = Object.assign(element("input"), { type: "search", placeholder: "Narrow the list", ariaLabel: `Narrow the list: ${title}` });
  narrow.oninput = () => {
    list.replaceChildren(paged(choices.filter((value) => searchKey(nameOf(value)).includes(searchKey(narrow.value))), choice, MANY_CHOICES));
  };
  const summary = element("summary", title);
  summary.dataset.key = key;
  return Object.assign(element("details", summary, choices.length > MANY_CHOICES && narrow, list), { open: choices.length <= MANY_CHOICES && key !== "in" });
}

function showFilterSheet(open) {
  const sheet = byId("filters");
  if (open && !sheet.hasChildNodes()) sheet.append(...FACET_KEYS.map(facetGroup));
  sheet.hidden = !open;
  byId("toggle-filters").ariaExpanded = String(open);
  if (open) showFilters();
}

function toggleFilters(opening = byId("filters").hidden) {
  showFilterSheet(opening);
  (opening ? byId("filters").querySelector("summary") : byId("toggle-filters")).focus();
}

/** The sliders step through the days that have notes, so one very old note does not squeeze the rest together. */
function slideDate({ target }) {
  let [from, until] = [byId("from").valueAsNumber, byId("until").valueAsNumber];
  if (from > until) from = until = target.valueAsNumber;
  Object.assign(filters, { from: from > 0 ? days[from] : "", until: until < days.length - 1 ? days[until] : "" });
  applyFilters(); // the address follows when the slider is let go, since browsers limit how often it may change
  refresh();
}

byId("dates").hidden = days.length < 2;
byId("from").oninput = byId("until").oninput = slideDate;
byId("from").onchange = byId("until").onchange = () => filtersChanged();
byId("undated").onchange = ({ target }) => {
  filters.undated = target.checked;
  filtersChanged();
};
byId("toggle-filters").onclick = () => toggleFilters();
byId("clear-filters").onclick = () => {
  clearFilters();
  byId("toggle-filters").focus();
};
