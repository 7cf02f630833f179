"use strict";
// Text from notes reaches the page only through textContent and the canvas, never as HTML.

const MAX_LIVE_LINKS = 2500; // vis-network draws each link by itself; beyond this they are painted in bulk
const MAX_LISTED = 60;
const MAX_LABELS = 250;

const data = JSON.parse(document.getElementById("data").textContent);
const communities = new Map(
  data.communities.map(([id, name, color, x, y, radius]) => [id, { name, color, x, y, radius, members: [], lines: new Path2D() }]),
);
const nodes = data.nodes.map(([path, label, kind, community, size, x, y], id) => (
  { id, path, label, kind, community: communities.get(community), size, x, y, out: [], in: [] }
));
const links = data.links.map(([from, to, relation, line, context], id) => (
  { id, from: nodes[from], to: nodes[to], relation, line, context }
));
const largestFirst = [...nodes].sort((a, b) => b.size - a.size);
const allLive = links.length <= MAX_LIVE_LINKS;
for (const node of largestFirst) node.community.members.push(node);
for (const link of links) {
  link.from.out.push(link);
  link.to.in.push(link);
  if (!allLive && link.from.community === link.to.community) {
    link.from.community.lines.moveTo(link.from.x, link.from.y);
    link.from.community.lines.lineTo(link.to.x, link.to.y);
  }
}

// The map

const theme = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const map = document.getElementById("map");
let selected = null;

function visNode({ id, x, y, size, kind, community: { color } }) {
  const background = { note: color, canvas: color, attachment: `${color}55` }[kind] ?? theme("paper");
  return { id, x, y, size, color: { background, border: color, highlight: { background, border: theme("ink") } } };
}

function visEdge({ id, from, to, relation }) {
  const inside = from.community === to.community;
  const color = { color: inside ? from.community.color : "#8a909c", opacity: inside ? 0.4 : 0.2, highlight: theme("faint") };
  return { id, from: from.id, to: to.id, color, dashes: relation === "mentions" };
}

const edges = new vis.DataSet(allLive ? links.filter((link) => link.from !== link.to).map(visEdge) : []);
const network = new vis.Network(map, { nodes: nodes.map(visNode), edges }, {
  physics: false,
  layout: { improvedLayout: false },
  nodes: { shape: "dot", borderWidth: 1.5 },
  edges: { smooth: false, width: 0.7, selectionWidth: 0.6, arrows: { to: { enabled: true, scaleFactor: 0.25 } } },
  interaction: { dragNodes: false },
});

network.on("beforeDrawing", (pen) => {
  pen.save();
  pen.lineWidth = 0.7 / network.getScale();
  for (const { x, y, radius, color, lines } of communities.values()) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = `${color}16`;
    pen.strokeStyle = `${color}40`;
    pen.fill();
    pen.stroke();
    pen.stroke(lines);
  }
  pen.restore();
});

// Labels keep their size at any zoom. The most important come first, and none is drawn over another.
network.on("afterDrawing", (pen) => {
  const taken = [];
  const [paper, ink, scale] = [theme("paper"), theme("ink"), network.getScale()];
  function write(text, at, font, color, backing) {
    const { x, y } = network.canvasToDOM(at);
    if (x < 0 || y < 0 || x > map.clientWidth || y > map.clientHeight) return;
    pen.font = `${font} system-ui, sans-serif`;
    const shown = [...text].length > 30 ? `${[...text].slice(0, 29).join("")}…` : text;
    const width = pen.measureText(shown).width + 12;
    const left = Math.max(0, Math.min(x - width / 2, map.clientWidth - width));
    if (taken.some((box) => left < box.left + box.width && box.left < left + width && Math.abs(box.y - y) < 20)) return;
    taken.push({ left, y, width });
    pen.fillStyle = backing;
    pen.beginPath();
    pen.roundRect(left, y + 1, width, 18, 9);
    pen.fill();
    pen.fillStyle = color;
    pen.fillText(shown, left + 6, y + 14);
  }
  const label = (node, font) => write(node.label, { x: node.x, y: node.y + node.size }, font, ink, `${paper}c0`);

  pen.save();
  pen.setTransform(pen.canvas.width / map.clientWidth, 0, 0, pen.canvas.height / map.clientHeight, 0, 0);
  pen.textAlign = "left";
  pen.textBaseline = "alphabetic";
  if (selected) label(selected, "bold 13px");
  for (const { name, x, y, radius, color } of communities.values()) {
    write(name, { x, y: y - radius - 10 / scale }, "bold 12px", "#fff", color);
  }
  const neighbours = selected && [...selected.out.map((link) => link.to), ...selected.in.map((link) => link.from)];
  for (const node of neighbours ?? largestFirst) {
    if (taken.length > MAX_LABELS || (!neighbours && node.size * scale < 4)) break;
    if (node !== selected && (neighbours || node.kind !== "attachment" || scale > 1.2)) label(node, "12px");
  }
  pen.restore();
});

function showArea(x, y, width, height, animation) {
  const scale = Math.min(2, map.clientWidth / (width * 1.12), map.clientHeight / (height * 1.12));
  network.moveTo({ position: { x, y }, scale, animation });
}

function showAll() {
  const edge = (pick, axis, side) => pick(0, ...[...communities.values()].map((disc) => disc[axis] + side * disc.radius));
  const [left, right, top, bottom] = [edge(Math.min, "x", -1), edge(Math.max, "x", 1), edge(Math.min, "y", -1), edge(Math.max, "y", 1)];
  showArea((left + right) / 2, (top + bottom) / 2, right - left, bottom - top, false);
}

function visit({ x, y, radius }) {
  showArea(x, y, 2.4 * radius, 2.4 * radius, nodes.length < 1000 && { duration: 300 });
}

// The panel

const panel = document.getElementById("panel");
const search = document.getElementById("search");

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function row(color, text, aside, onclick, quote) {
  const button = Object.assign(element("button"), { onclick });
  const dot = element("span", "", "dot");
  dot.style.background = color;
  button.append(dot, element("span", text), element("span", aside, "faint"));
  if (quote && quote !== text) button.append(element("span", quote, "faint quote"));
  return button;
}

function nodeRow(node, aside = node.kind, quote = "") {
  return row(node.community.color, node.label, aside, () => { select(node); visit(node.community); }, quote);
}

function communityRow(community) {
  return row(community.color, community.name, community.members.length, () => {
    select(null);
    panel.replaceChildren(backRow(), ...section(community.name, community.members, (node) => nodeRow(node), Infinity));
    visit(community);
  });
}

const backRow = () => row("none", "← All communities", "", () => { select(null); showAll(); });

function section(title, items, toRow, limit = MAX_LISTED) {
  const more = items.length > limit ? [element("p", `and ${items.length - limit} more`, "faint")] : [];
  return items.length ? [element("h3", title), ...items.slice(0, limit).map(toRow), ...more] : [];
}

function select(node) {
  selected = node;
  if (!allLive) {
    edges.clear();
    if (node) edges.add([...node.out, ...node.in].filter((link) => link.from !== link.to).slice(0, MAX_LIVE_LINKS).map(visEdge));
  }
  network.selectNodes(node ? [node.id] : []);
  const linkRow = (end) => (link) => nodeRow(link[end], `${link.relation} ${link.line}`, link.context);
  panel.replaceChildren(...(node
    ? [
      backRow(), element("h2", node.label), element("p", node.path, "faint"), communityRow(node.community),
      ...section("Links out", node.out, linkRow("to")), ...section("Links in", node.in, linkRow("from")),
    ]
    : section("Communities", [...communities.values()], communityRow, Infinity)));
  panel.scrollTop = 0;
}

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ı", "i");

search.addEventListener("input", () => {
  const wanted = fold(search.value.trim());
  if (!wanted) return select(null);
  const found = largestFirst.filter((node) => (node.folded ??= fold(node.label)).includes(wanted));
  panel.replaceChildren(...(found.length ? section("Found", found, (node) => nodeRow(node)) : [element("p", "Nothing found.", "faint")]));
});
network.on("click", (event) => select(nodes[event.nodes[0]] ?? null));
select(null);
showAll();
