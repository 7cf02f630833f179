// The graph, from the rows that as_html.py writes.

const LAST_BRACKETS = / \([^()]+\)$/; // what tells `index (Kyoto)` from its namesakes
const WRITTEN = ["links_to", "embeds", "property"];
const WITHOUT_FILE = { tag: "A tag", unresolved: "No such note yet", concept: "A concept" };

const data = JSON.parse(byId("data").textContent);
byId("data").remove();

const communities = new Map(data.communities.map(([id, name, color, x, y, radius]) => (
  [String(id), { id: String(id), name, color, x, y, radius, members: [], shown: [], links: [] }]
)));
const nodes = data.nodes.map(([path, label, kind, community, size, x, y, date, excerpt, type, tags, aliases, properties, line], id) => ({
  id, path, label, kind, size, x, y, date, excerpt, properties, line,
  community: communities.get(String(community)),
  type: type ?? kind,
  tags: tags ?? [],
  aliases: aliases ?? [],
  hollow: kind === "tag" || kind === "unresolved" || kind === "concept",
  pale: kind === "symbol" || (kind === "attachment" && !properties),
  unit: "L",
  linkedAs: [],
  targets: null,
  out: [], in: [], shown: true, terms: null,
}));
for (const [id, unit] of data.units) nodes[id].unit = unit;
const linkKinds = data.link_kinds.map(([relation, property, confidence, strength]) => (
  { relation, property, confidence, strength, name: property ?? relation.replaceAll("_", " ") }
));
const links = data.links.map(([from, to, kind, line, context, file = from], id) => (
  { id, from: nodes[from], to: nodes[to], kind: linkKinds[kind], line, context, file: nodes[file], anchors: [], allowed: true }
));
for (const [id, anchors] of data.anchors) links[id].anchors = anchors;
for (const [from, written, to] of data.targets) (nodes[from].targets ??= new Map()).set(written, nodes[to]);

const nodeAt = new Map(nodes.map((node) => [node.path, node]));
for (const [missing, id] of data.tag_links) { // `[[auth]]` with no such note is the tag `#auth`
  nodeAt.set(missing, nodes[id]);
  nodes[id].linkedAs.push(missing.slice("unresolved:".length));
}
const hasNotes = nodes.some(({ kind }) => kind === "note" || kind === "canvas");
const bySize = (one, other) => other.size - one.size;
const largestFirst = [...nodes].sort(bySize);
const days = [...new Set(nodes.map((node) => node.date).filter(Boolean))].sort();
const otherEnd = (link, node) => (link.from === node ? link.to : link.from);
const fileName = (note) => note.path.replace(/^.*\/|\.md$/gi, "");
const fileOf = (symbol) => nodeAt.get(symbol.path.slice(0, symbol.path.lastIndexOf("::")));
const isShown = (link) => link.allowed && link.from.shown && link.to.shown;

for (const node of largestFirst) node.community.members.push(node);
for (const link of links) {
  link.from.out.push(link);
  link.to.in.push(link);
}

/** A line, a PDF's page, a notebook's cell or a recording's second. */
function placeIn({ unit }, line) {
  if (unit !== "s") return `${{ L: "L", p: "page ", c: "cell " }[unit]}${line}`;
  return `at ${new Date(line * 1000).toISOString().slice(11, 19).replace(/^0(0:0?)?/, "")}`;
}

/** Numbers stay as written, since a long one would lose digits. */
const propertiesOf = (node) => Object.entries(JSON.parse(node.properties ?? "{}", (_, value, context) => (
  typeof value === "number" && !Number.isSafeInteger(value) ? context?.source ?? value : value
)));

/** As `normalise` in notes/paths.py. */
const asListed = (path) => path.normalize().replace(/[\u00a0\u202f]/g, " ");

/**
 * Where the index says that a link leads. To keep the page small, a note's `targets` leave out the links that spell the
 * whole path of a note that it links, or a file name that only that note has. A link to a private note leads nowhere.
 */
function linkTarget(note, destination) {
  const written = asListed(destination).split("#")[0];
  if (note.targets?.has(written)) return note.targets.get(written);
  const linked = note.out.filter(({ kind }) => WRITTEN.includes(kind.relation)).map(({ to }) => to);
  return linked.find(({ path }) => path === `${written}.md`) ?? linked.find((to) => to.kind === "note" && fileName(to) === written);
}

let labelCounts = null;

/** The build tells notes apart by their labels. Attachments, code, concepts and missing notes may still share one. */
function hasNamesake(node) {
  if (!labelCounts) {
    labelCounts = new Map();
    for (const { label } of nodes) labelCounts.set(label.toLowerCase(), (labelCounts.get(label.toLowerCase()) ?? 0) + 1);
  }
  return labelCounts.get(node.label.toLowerCase()) > 1;
}

/** Its path, or what it is if it has none. */
const whereIs = (node) => WITHOUT_FILE[node.kind] ?? (node.kind === "symbol" ? node.path.replace("::", " › ") : node.path);
const distinctName = (node) => (hasNamesake(node) ? `${node.label} (${whereIs(node)})` : node.label);
