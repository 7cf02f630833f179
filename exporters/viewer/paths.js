// Walks along the links that the filters leave, in either direction.

const MAX_TOLL = 8; // in steps: the longest detour that is better than going through a hub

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

/** Nearly everything is two links apart by way of a hub, which explains nothing. `graphify path` has the same toll. */
function toll(node) {
  if (node.toll === undefined) {
    const near = new Set([...node.out.map((link) => link.to), ...node.in.map((link) => link.from)]);
    near.delete(node);
    node.toll = Math.min(MAX_TOLL, Math.max(0, Math.sqrt(near.size) - Math.SQRT2));
  }
  return node.toll;
}

/** Dijkstra's search. Gives the nodes and the links between them, or null. */
function pathBetween(start, end) {
  const best = new Map([[start, { cost: 0, node: start, link: null }]]);
  const queue = new Heap(best.get(start));
  for (let here = queue.pop(); here && here.node !== end; here = queue.pop()) {
    if (here !== best.get(here.node)) continue;
    eachNeighbour(here.node, (node, link) => {
      if (!node.shown && node !== end) return;
      const cost = here.cost + 1 / link.kind.strength + toll(here.node);
      if (cost >= (best.get(node)?.cost ?? Infinity)) return;
      best.set(node, { cost, node, link });
      queue.push(best.get(node));
    });
  }
  if (!best.has(end)) return null;
  const route = { nodes: [end], links: [] };
  while (route.nodes[0] !== start) {
    route.links.unshift(best.get(route.nodes[0]).link);
    route.nodes.unshift(otherEnd(route.links[0], route.nodes[0]));
  }
  return route;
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
