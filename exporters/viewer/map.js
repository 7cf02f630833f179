// The map. vis-network has the camera, the gestures and the nodes in view. It costs too much for each node and link
// to hold a large graph, so paint.js does the rest in bulk.

const MAX_UNFOLDED = 1000; // a graph with more nodes opens as an overview
const MAX_LIVE_NODES = 300;
const MAX_LIVE_LINKS = 600;
const UNFOLD_SCALE = 0.42;
const MAX_BANDS = 150;

const map = byId("map");
const isLarge = nodes.length > MAX_UNFOLDED;
const hasLiveLinks = nodes.length <= MAX_LIVE_NODES && links.length <= MAX_LIVE_LINKS;
const live = { nodes: new vis.DataSet(), edges: new vis.DataSet(), ids: new Set(), view: "", timer: 0 };
const network = new vis.Network(map, { nodes: live.nodes, edges: live.edges }, {
  physics: false,
  layout: { improvedLayout: false },
  nodes: { shape: "dot", borderWidth: 1.5, chosen: false },
  edges: { smooth: false, width: 0.7, chosen: false, arrows: { to: { enabled: true, scaleFactor: 0.25 } } },
  interaction: { dragNodes: false, selectable: false },
});
map.firstElementChild.removeAttribute("tabindex"); // the map is one tab stop, not two

let bands = []; // the links between communities, as [one, other, count], most first
let crossing = [];

function currentView() {
  const [scale, { x, y }, width, height] = [network.getScale(), network.getViewPosition(), map.clientWidth, map.clientHeight];
  const sees = (at, reach = 0) => Math.abs(at.x - x) < width / 2 / scale + reach && Math.abs(at.y - y) < height / 2 / scale + reach;
  const overview = isLarge && scale < Math.max(UNFOLD_SCALE, 1.3 * around(communities.values()).scale);
  return {
    x, y, scale, width, height, sees, overview,
    discs: [...communities.values()].filter((disc) => disc.shown.length && sees(disc, disc.radius)),
    isOpen: (community) => !overview || community === state.community,
    onScreen: (at) => ({ x: (at.x - x) * scale + width / 2, y: (at.y - y) * scale + height / 2 }),
  };
}

const openNodes = (view) => view.discs.filter(view.isOpen).flatMap((disc) => disc.shown).filter((node) => view.sees(node, node.size));
/** Opaque, or the links would show through. */
function paler(color) {
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round((channel(color, at) + 2 * channel(colors.paper, at)) / 3))})`;
}

const fillOf = ({ hollow, pale, community }) => (hollow ? colors.paper : pale ? paler(community.color) : community.color);
const visNode = (node) => ({ id: node.id, x: node.x, y: node.y, size: node.size, color: { background: fillOf(node), border: node.community.color } });

function visEdge({ id, from, to, kind }) {
  const color = from.community === to.community ? { color: from.community.color, opacity: 0.4 } : { color: "#8a909c", opacity: 0.25 };
  return { id, from: from.id, to: to.id, color, dashes: kind.confidence !== "EXTRACTED" };
}

function keepOnly(set, wanted, toVis) {
  const [ids, held] = [new Set(wanted.map((one) => one.id)), new Set(set.getIds())];
  const [gone, added] = [[...held].filter((id) => !ids.has(id)), wanted.filter((one) => !held.has(one.id))];
  if (gone.length) set.remove(gone);
  if (added.length) set.add(added.map(toVis));
  return ids;
}

function updateLive() {
  const wanted = hasLiveLinks ? nodes.filter((node) => node.shown) : openNodes(currentView()).sort(bySize).slice(0, MAX_LIVE_NODES);
  live.ids = keepOnly(live.nodes, wanted, visNode);
  if (hasLiveLinks) keepOnly(live.edges, links.filter((link) => isShown(link) && link.from !== link.to), visEdge);
}

/** Sort the links that the filters leave into those within a community and those between two. */
function gatherLinks() {
  const between = new Map();
  crossing = [];
  for (const community of communities.values()) community.links = [];
  for (const link of links) {
    if (!isShown(link)) continue;
    const [one, other] = [link.from.community, link.to.community];
    if (one === other) {
      one.links.push(link);
      continue;
    }
    crossing.push(link);
    const key = one.id < other.id ? `${one.id} ${other.id}` : `${other.id} ${one.id}`;
    if (!between.has(key)) between.set(key, [one, other, 0]);
    between.get(key)[2] += 1;
  }
  bands = [...between.values()].sort((one, other) => other[2] - one[2]);
  updateLive();
}

function recolorMap() {
  live.nodes.update([...live.ids].map((id) => visNode(nodes[id])));
  redraw();
}

let nextFrame = 0;
function redraw() {
  cancelAnimationFrame(nextFrame);
  nextFrame = requestAnimationFrame(() => network.redraw());
}

network.on("beforeDrawing", (pen) => paintGround(pen, currentView()));
network.on("afterDrawing", (pen) => {
  cancelAnimationFrame(nextFrame); // a move of the camera has drawn this frame already
  const view = currentView();
  paintSpotlight(pen, view);
  paintLabels(pen, view);
  const key = [view.x, view.y, view.scale, view.width, view.height, state.community?.id].join();
  if (key === live.view) return;
  live.view = key;
  clearTimeout(live.timer);
  live.timer = setTimeout(updateLive, 200); // once the camera rests
});
