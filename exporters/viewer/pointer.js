// Clicks and hovering. Painted nodes and labels answer as well as those that vis-network holds.

function thingAt(point) {
  const [view, at] = [currentView(), network.DOMtoCanvas(point)];
  const distance = (thing) => Math.hypot(thing.x - at.x, thing.y - at.y);
  function nearest(some, slack) {
    const [node] = some.filter((one) => distance(one) <= one.size + slack / view.scale).sort((one, other) => distance(one) - distance(other));
    return node && { node };
  }
  const community = view.discs.find((disc) => distance(disc) <= disc.radius);
  const candidates = [...(spotlight?.nodes ?? []), ...(community && view.isOpen(community) ? community.shown : [])];
  return nearest(candidates, 1)
    ?? labels.find((box) => overlap(box, { ...point, width: 0, height: 0 }))
    ?? nearest(candidates, 6)
    ?? (community && !(spotlight && view.isOpen(community)) ? { community } : {});
}

network.on("click", ({ pointer, event }) => {
  const { node, community } = thingAt(pointer.DOM);
  byId("tip").hidden = true;
  if (node && state.note && event.srcEvent.shiftKey) go({ note: state.note, to: node });
  else if (node) choose(node, { move: false });
  else if (state.picking) community && flyTo(around([community]));
  else if (community) go({ community });
  else go({}, { move: false });
});

map.onpointermove = (event) => {
  const tip = byId("tip");
  const { node, community } = event.buttons || event.pointerType === "touch" ? {} : thingAt({ x: event.offsetX, y: event.offsetY });
  const folded = community && !currentView().isOpen(community);
  map.style.cursor = node || folded ? "pointer" : "";
  tip.hidden = !node && !folded;
  if (tip.hidden) return;
  const about = node ? `${node.type} · ${counted(node.out.length + node.in.length, "link")}` : counted(community.shown.length, "node");
  tip.replaceChildren(node ? distinctName(node) : community.name, element("p.faint", about));
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
};
map.onpointerleave = () => { byId("tip").hidden = true; };
