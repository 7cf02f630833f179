// Walks along the links, in either direction. A path follows the rule of recall/path.py: change them together.

const STEP = 1000; // costs are whole numbers, so that equal paths tie in whatever order they are added up
const MAX_TOLL = 8; // in steps: the longest detour that is better than going through a hub

/** By the links that the filters leave. */
function eachNeighbour(node, visit) {
  for (const link of node.out) if (link.allowed && link.to !== node) visit(link.to, link);
  for (const link of node.in) if (link.allowed && link.from !== node) visit(link.from, link);
}

/** `rings[n]` holds the nodes n links away, and `via` the link by which each was first reached. */
function neighbourhood(start, depth) {
  const via = new Map([[start, null]]);
  const rings = [[start]];
  while (rings.length <= depth) {
    const ring = [];
    for (const node of rings.at(-1)) {
      eachNeighbour(node, (other, link) => {
        if (!other.shown || via.has(other)) return;
        via.set(other, link);
        ring.push(other);
      });
    }
    rings.push(ring.sort(bySize));
  }
  return { rings, via };
}

/** Nearly everything is two links apart by way of a hub, which explains nothing. */
function toll(node) {
  if (node.toll === undefined) {
    const near = new Set([...node.out.map((link) => link.to), ...node.in.map((link) => link.from)]);
    near.delete(node);
    node.toll = Math.floor(STEP * Math.min(MAX_TOLL, Math.max(0, Math.sqrt(near.size) - Math.SQRT2)));
  }
  return node.toll;
}

/** The nodes of the path and the links between them, or null. Filters do not change it. */
function pathBetween(start, end) {
  const path = start.id <= end.id ? cheapestPath(start, end) : cheapestPath(end, start)?.reverse();
  return path ? { nodes: path, links: path.slice(1).map((node, at) => stepBetween(path[at], node)) } : null;
}

/** Dijkstra's search, from the last node back. Of equally cheap ways on, each node keeps the one with the lowest id. */
function cheapestPath(first, last) {
  const best = new Map([[last, { cost: 0, node: last, next: null }]]);
  const queue = new Heap(best.get(last));
  for (let here = queue.pop(); here && here.node !== first; here = queue.pop()) {
    if (here !== best.get(here.node)) continue;
    for (const link of [...here.node.out, ...here.node.in]) {
      const node = otherEnd(link, here.node);
      const cost = here.cost + toll(here.node) + Math.floor(STEP / link.kind.strength);
      const known = best.get(node);
      if (!known || cost < known.cost) {
        best.set(node, { cost, node, next: here.node });
        queue.push(best.get(node));
      } else if (cost === known.cost && here.node.id < known.next.id) known.next = here.node;
    }
  }
  if (!best.has(first)) return null;
  const path = [first];
  while (path.at(-1) !== last) path.push(best.get(path.at(-1)).next);
  return path;
}

/** Of the links between two nodes: a tag, the strongest, one that points along the path, and then by name. */
function stepBetween(here, there) {
  const compare = (one, other) => (one > other) - (one < other);
  const between = [...here.out.filter((link) => link.to === there), ...there.out.filter((link) => link.to === here)];
  return between.sort((one, other) => (
    compare(one.kind.relation !== "tagged", other.kind.relation !== "tagged")
    || other.kind.strength - one.kind.strength
    || compare(one.from !== here, other.from !== here)
    || compare(one.kind.relation, other.kind.relation)
    || compare(one.kind.property ?? "", other.kind.property ?? "")
  ))[0];
}

/** The item with the lowest `cost` comes out first. */
class Heap {
  constructor(first) {
    this.items = [first];
  }

  push(item) {
    let at = this.items.length;
    for (; at && this.items[(at - 1) >> 1].cost > item.cost; at = (at - 1) >> 1) this.items[at] = this.items[(at - 1) >> 1];
    this.items[at] = item;
  }

  pop() {
    const { items } = this;
    const [first, last] = [items[0], items.pop()];
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (items[child + 1]?.cost < items[child].cost) child += 1;
      if (items[child].cost >= last.cost) break;
      items[at] = items[child];
    }
    if (items.length) items[at] = last;
    return first;
  }
}
