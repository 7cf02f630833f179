// The pages of the side panel: the communities, one community, a node, a path, or what a search found.

const HEADINGS = {
  inherits: ["Inherits from", "Inherited by"],
  contains: ["Contains", "Defined in"],
  calls: ["Calls", "Called by"],
  imports: ["Imports", "Imported by"],
};

function row(mark, text, aside, quote, onclick) {
  return button("row", onclick, mark, element("span", text), element("span.faint", aside), quote && quote !== text && element("span.faint.quote", quote));
}

/** It says where the node is if another has its label, and for code if there is nothing to quote. */
function nodeRow(node, aside = node.shown ? node.type : "filtered out", quote = "") {
  const isCode = node.kind === "symbol" || node.kind === "file";
  const made = row(dot(node.community.color, node), node.label, aside, quote, () => choose(node));
  const where = hasNamesake(node) ? whereIs(node) : isCode && !quote && (node.kind === "file" ? node : fileOf(node)).path;
  if (where && where !== node.label && where !== quote) made.children[2].after(element("span.faint.where", where));
  return Object.assign(made, { title: node.path });
}

function communityRow(community, aside = number(community.shown.length)) {
  return row(dot(community.color), community.name, aside, "", () => go({ community }));
}

function section(title, items, toRow, first) {
  const heading = element("h3", title);
  heading.dataset.count = number(items.length);
  return items.length > 0 && element("section", heading, paged(items, toRow, first));
}

const titleOf = (text) => Object.assign(element("h2", text), { tabIndex: -1 });
const backTo = (text, selection) => button("link.back", () => go(selection), `← ${text}`);
const uncertainty = ({ relation, confidence }) => (confidence === "AMBIGUOUS" || (confidence === "INFERRED" && relation !== "mentions")) && confidence.toLowerCase();
const describe = ({ kind, line, file }) => [kind.name, uncertainty(kind), placeIn(file, line)].filter(Boolean).join(" · ");
const filterNotice = (what) => element("p.faint.strip", `The filters hide ${what}.`, button("link", clearFilters, "Clear them"));
const hiddenNotice = (count, thing) => count > 0 && filterNotice(counted(count, thing));

function overviewPage() {
  const shown = [...communities.values()].filter((community) => community.shown.length);
  return [section("Communities", shown, communityRow, NEXT_PAGE), hiddenNotice(nodes.filter((node) => !node.shown).length, "node")];
}

function communityPage(community) {
  const near = bands.filter((band) => band.includes(community));
  return [
    backTo("All communities", {}),
    titleOf(community.name),
    hiddenNotice(community.members.length - community.shown.length, "node"),
    section("Members", community.shown, nodeRow),
    section("Linked communities", near, ([one, other, count]) => communityRow(one === community ? other : one, counted(count, "link")), 8),
  ];
}

function propertyValue(value, note) {
  if (Array.isArray(value)) return value.filter((one) => one !== null).flatMap((one, at) => [at > 0 && ", ", ...propertyValue(one, note)]);
  if (typeof value !== "string") return value === null ? [] : [JSON.stringify(value)];
  return value.split(/\[\[([^[\]]+)\]\]/).map((part, at) => (at % 2 ? wikiLink(part, note) : part));
}

function propertyList(note) {
  const isShownAbove = (name, value) => /^(tags?|alias(es)?)$/i.test(name) || (/^title$/i.test(name) && value === note.label);
  const rows = [["aliases", note.aliases], ...propertiesOf(note).filter(([name, value]) => !isShownAbove(name, value))]
    .map(([name, value]) => [element("dt", name), element("dd", ...propertyValue(value, note))])
    .filter(([, value]) => value.hasChildNodes());
  return rows.length > 0 && element("section", element("h3", "Properties"), element("dl", ...rows.flat()));
}

function obsidianLink({ path }) {
  const href = `obsidian://open?vault=${encodeURIComponent(data.vault)}&file=${encodeURIComponent(path)}`;
  return Object.assign(element("a.action", "Open in Obsidian"), { id: "obsidian", href });
}

function depthButton(note, depth) {
  return Object.assign(button("action", () => go({ note, depth }), String(depth)), {
    id: `depth-${depth}`, ariaLabel: `Depth ${depth}`, ariaPressed: String(depth === state.depth),
  });
}

const anchorsOf = ({ anchors }) => element("span.faint.anchors", anchors.map((anchor) => anchor.replaceAll("#", " › ").trim()).join(", "));

/** Nothing for `tags: auth`, `author: Ann` or a bare `Trips#Costs`, which only repeat their row. */
function sentenceOf({ context, kind, to, anchors }) {
  const name = to.label.replace(/^#/, "");
  const repeats = [`tags: ${name}`, `${kind.name}: ${name}`, ...anchors.map((anchor) => name + anchor)];
  return repeats.includes(context) ? "" : context;
}

function linkRow(link, node, from) {
  const isElsewhere = link.kind.relation === "relates" && link.file !== node && link.file !== from;
  const made = nodeRow(node, describe(link), isElsewhere ? [link.file.label, link.context].filter(Boolean).join(": ") : sentenceOf(link));
  if (link.anchors.length) made.append(anchorsOf(link));
  return made;
}

function subtitleOf(node) {
  if (node.kind === "symbol") return element("p.faint", button("link", () => choose(fileOf(node)), fileOf(node).path), ` · ${fileOf(node).unit === "c" ? "cell" : "line"} ${node.line}`);
  if (node.linkedAs.length) return element("p.faint", "A tag, also written as a link");
  return element("p.faint", [whereIs(node), node.date].filter(Boolean).join(" · "));
}

/** Links in code have a list for each relation. */
function linkSections(outward, inward, node) {
  const lists = new Map([...Object.values(HEADINGS).flat(), "Links out", "Links in"].map((heading) => [heading, []]));
  [outward, inward].forEach((some, way) => {
    for (const link of some) lists.get((HEADINGS[link.kind.relation] ?? ["Links out", "Links in"])[way]).push(link);
  });
  return [...lists].map(([heading, some]) => section(heading, some, (link) => linkRow(link, otherEnd(link, node), node)));
}

/** They take the vault's index, so only Mission Control has them to give. They are filled in when they come. */
function relatedSection(note) {
  if (note.kind !== "note" || !isFramed) return false;
  const place = element("div");
  const toRow = ({ path, reason }) => nodeRow(nodeAt.get(path), "", reason);
  panelFilled = parent.relatedNotes(note.path).then((hits) => {
    const drawn = hits.filter(({ path }) => nodeAt.has(path));
    if (drawn.length) place.replaceWith(section("Related, but not linked", drawn, toRow));
  }, () => {}); // Mission Control says so itself when the server is gone
  return place;
}

function nodePage(note) {
  const { community } = note;
  const listed = (some, end) => some.filter((link) => link.allowed && link[end].shown)
    .sort((one, other) => other.kind.strength - one.kind.strength || (end === "to" ? one.line - other.line : bySize(one.from, other.from)));
  const [outward, inward] = [listed(note.out, "to"), listed(note.in, "from")];
  const hiddenLinks = note.out.length + note.in.length - outward.length - inward.length;
  const { rings, via } = spotlight;
  return [
    backTo("All communities", {}),
    titleOf(note.label),
    subtitleOf(note),
    !note.shown && filterNotice(hiddenLinks ? `this node and ${counted(hiddenLinks, "link")}` : "this node"),
    element(
      "div.strip",
      button("chip", () => go({ community }), dot(community.color), community.name),
      note.type !== note.kind && element("span.chip", note.type),
      ...note.tags.filter(tagNode).map((tag) => button("chip", () => choose(tagNode(tag)), `#${tag}`)),
    ),
    element("div.strip", ["note", "canvas", "attachment"].includes(note.kind) && hasNotes && obsidianLink(note), button("action", askForPathEnd, "Path to…")),
    element(
      "div.strip",
      element("span.faint", "Depth"),
      ...Array.from({ length: MAX_DEPTH }, (_, at) => depthButton(note, at + 1)),
      element("span.faint", counted(via.size - 1, "neighbour")),
    ),
    note.excerpt && renderExcerpt(note),
    propertyList(note),
    ...linkSections(outward, inward, note),
    relatedSection(note),
    ...rings.slice(2).map((ring, at) => (
      section(`${at + 2} links away`, ring, (node) => nodeRow(node, undefined, `by way of ${distinctName(otherEnd(via.get(node), node))}`))
    )),
    note.shown && hiddenNotice(hiddenLinks, "link"),
  ];
}

function pathPage(start, end) {
  const { route } = spotlight;
  const step = (link, from) => element(
    "div.step",
    element("p.faint", `${link.from === from ? "↓" : "↑"} ${describe(link)} of ${distinctName(link.file)}`),
    link.anchors.length > 0 && element("p", anchorsOf(link)),
    link.context && element("p", link.context),
  );
  return [
    backTo(start.label, { note: start }),
    titleOf(`${start.label} → ${end.label}`),
    ...(route
      ? [element("h3", counted(route.links.length, "step")), ...route.nodes.flatMap((node, at) => [nodeRow(node), route.links[at] && step(route.links[at], node)])]
      : [element("p.faint.strip", "No path joins them.")]),
  ];
}

function searchPage(query, found) {
  announce(`${number(found.length)} found`);
  const hitRow = (node) => Object.assign(nodeRow(node, undefined, whyFound(node, query)), { onfocus: () => reveal(node) });
  return [section("Found", found, hitRow) || element("p.faint.strip", "Nothing found.")];
}

/** For an address that names what the graph lacks. It cannot tell a private note from a deleted one. */
function goneNotice([key, id]) {
  const notice = (...parts) => Object.assign(element("p.notice", ...parts), { role: "alert" });
  if (key === "community") return [notice("That community is not in this graph. Its notes may have joined others.")];
  const name = searchKey(fileName({ path: id }));
  const alike = largestFirst.filter((node) => termsOf(node).title === name || termsOf(node).names.includes(name));
  const toRow = (node) => (
    Object.assign(nodeRow(node, undefined, whereIs(node)), { onclick: () => go(key === "to" ? { note: state.note, to: node } : { note: node }) })
  );
  const text = "It may have been renamed, moved or deleted, or be newer than this page.";
  return [notice(element("strong", id), ` is not in this graph. ${text}`), section("Of that name", alike, toRow)];
}

function pickingPage(note) {
  return [backTo(note.label, { note }), element("p.faint", "Search for the other end of the path, or click it on the map.")];
}

function pageFor(found) {
  const { note, to, community, picking, query, gone } = state;
  if (found) return searchPage(query, found);
  if (picking) return pickingPage(note);
  if (to) return pathPage(note, to);
  const page = note ? nodePage(note) : community ? communityPage(community) : overviewPage();
  return gone ? [...goneNotice(gone), ...page] : page;
}
