// The graph, from the rows that as_html.py writes.

const data = JSON.parse(byId("data").textContent);
byId("data").remove();

const communities = new Map(data.communities.map(([id, name, color, x, y, radius]) => (
  [String(id), { id: String(id), name, color, x, y, radius, members: [], shown: [], links: [] }]
)));
const nodes = data.nodes.map(([path, label, kind, community, size, x, y, date, excerpt, type, tags, aliases, properties], id) => ({
  id, path, label, kind, size, x, y, date, excerpt, properties,
  community: communities.get(String(community)),
  type: type ?? kind,
  tags: tags ?? [],
  aliases: aliases ?? [],
  hollow: kind === "tag" || kind === "unresolved",
  out: [], in: [], shown: true, terms: null,
}));
const linkKinds = data.link_kinds.map(([relation, property, confidence, strength]) => (
  { relation, confidence, strength, name: property ?? relation.replaceAll("_", " ") }
));
const links = data.links.map(([from, to, kind, line, context], id) => (
  { id, from: nodes[from], to: nodes[to], kind: linkKinds[kind], line, context, allowed: true }
));

const nodeAt = new Map(nodes.map((node) => [node.path, node]));
const bySize = (one, other) => other.size - one.size;
const largestFirst = [...nodes].sort(bySize);
const days = [...new Set(nodes.map((node) => node.date).filter(Boolean))].sort();
const otherEnd = (link, node) => (link.from === node ? link.to : link.from);
const isShown = (link) => link.allowed && link.from.shown && link.to.shown;

for (const node of largestFirst) node.community.members.push(node);
for (const link of links) {
  link.from.out.push(link);
  link.to.in.push(link);
}

/** Numbers stay as written, since a long one would lose digits. */
const propertiesOf = (node) => Object.entries(JSON.parse(node.properties ?? "{}", (_, value, context) => (
  typeof value === "number" && !Number.isSafeInteger(value) ? context?.source ?? value : value
)));

/** The build has resolved every link, so what a link names is among the note's own targets. */
function linkTarget(from, written) {
  const plain = (path) => path.normalize().toLowerCase().replace(/\.md$/, "");
  const wanted = plain(written.split("#")[0].trim()).replace(/^(\.{0,2}\/)+/, "");
  if (!wanted) return from;
  const targets = from.out.filter((link) => link.kind.relation !== "mentions").map((link) => link.to);
  return targets.find((node) => plain(node.path) === wanted)
    ?? targets.find((node) => plain(node.path).endsWith(`/${wanted}`))
    ?? targets.find((node) => [node.label, ...node.aliases].some((name) => plain(name) === wanted));
}
