// What is painted under vis-network's nodes (discs, bulk links and dots) and over them (the selection).

const MAX_ARROWS = 120;
const MAX_LINES = 1500;
const MAX_CROSSING = 2500;

function circle(pen, { x, y }, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function line(pen, from, to) {
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.stroke();
}

/** Lines one device pixel wide are drawn many times faster than wider ones. */
function hairlines(pen, view, some, color) {
  pen.lineWidth = 0.99 / view.scale / devicePixelRatio;
  pen.strokeStyle = color;
  for (const { from, to } of some) line(pen, from, to);
}

function paintDot(pen, node, radius, scale) {
  if (radius * scale < 2) {
    pen.fillStyle = node.community.color; // at this size a square looks round, and is quicker
    pen.fillRect(node.x - radius * 0.9, node.y - radius * 0.9, radius * 1.8, radius * 1.8);
    return;
  }
  circle(pen, node, radius);
  pen.fillStyle = fillOf(node);
  pen.fill();
  if (pen.fillStyle === node.community.color) return;
  pen.lineWidth = 1.5;
  pen.strokeStyle = node.community.color;
  pen.stroke();
}

/** From rim to rim, so that the discs stay clean. */
function paintBand(pen, one, other, width) {
  const length = Math.hypot(other.x - one.x, other.y - one.y);
  const along = (distance) => ({ x: one.x + (other.x - one.x) * distance / length, y: one.y + (other.y - one.y) * distance / length });
  pen.lineWidth = width;
  line(pen, along(one.radius ?? 0), along(length - other.radius));
}

function paintGround(pen, view) {
  const { scale, discs } = view;
  pen.save();
  if (!isLarge && crossing.length <= MAX_CROSSING) {
    if (!hasLiveLinks) hairlines(pen, view, crossing, "#8a909c24");
  } else if (!spotlight) {
    pen.strokeStyle = view.overview ? "#8a909c30" : "#8a909c18";
    for (const [one, other, count] of bands.filter((band) => !state.community || band.includes(state.community)).slice(0, MAX_BANDS)) {
      paintBand(pen, one, other, (0.5 + 5 * Math.sqrt(count / bands[0][2])) / scale);
    }
  }
  for (const disc of discs) {
    const open = view.isOpen(disc);
    circle(pen, disc, disc.radius);
    if (isLarge && !spotlight) {
      pen.fillStyle = colors.paper; // hides the bands that pass beneath
      pen.fill();
    }
    pen.fillStyle = disc.color + (open ? "16" : "2c");
    pen.strokeStyle = disc.color + (open ? "50" : "a0");
    pen.lineWidth = 0.99 / scale;
    pen.fill();
    pen.stroke();
    if (open && !hasLiveLinks && !(isLarge && spotlight)) {
      hairlines(pen, view, disc.links.filter(({ from, to }) => view.sees(from) || view.sees(to)), `${disc.color}38`);
    }
    if (!open && spotlight) continue;
    pen.globalAlpha = open ? 1 : 0.5;
    for (const node of disc.shown) {
      if (!live.ids.has(node.id) && view.sees(node, node.size)) paintDot(pen, node, open ? node.size : Math.max(node.size, 0.7 / scale), scale);
    }
    pen.globalAlpha = 1;
  }
  pen.restore();
}

const litRadius = (node, scale) => Math.max(node.size, (spotlight.ends.includes(node) ? 6 : spotlight.nodes.length > 400 ? 1.3 : 3.5) / scale);

function paintArrow(pen, { from, to, kind }, scale, width) {
  const [angle, head, gap] = [Math.atan2(to.y - from.y, to.x - from.x), (5 + 2 * width) / scale, litRadius(to, scale) + 2 / scale];
  const back = (at, distance, turn = 0) => ({ x: at.x - distance * Math.cos(angle + turn), y: at.y - distance * Math.sin(angle + turn) });
  const tip = back(to, gap);
  pen.lineWidth = width / scale;
  pen.setLineDash(kind.confidence === "EXTRACTED" ? [] : [5 / scale, 4 / scale]);
  line(pen, from, back(tip, head * 0.8));
  pen.setLineDash([]);
  pen.beginPath();
  for (const { x, y } of [tip, back(tip, head, 0.4), back(tip, head, -0.4)]) pen.lineTo(x, y);
  pen.fill();
}

function paintLitLinks(pen, view) {
  const { scale } = view;
  if (spotlight.links.length <= MAX_ARROWS) {
    for (const link of spotlight.links) {
      pen.strokeStyle = pen.fillStyle = state.to ? colors.ink : `${otherEnd(link, state.note).community.color}b0`;
      paintArrow(pen, link, scale, state.to ? 2 : 1.2);
    }
  } else if (spotlight.links.length <= MAX_LINES) {
    hairlines(pen, view, spotlight.links, `${colors.faint}50`);
  } else { // thousands of lines are a blot, so each community gets one band
    const counts = new Map();
    for (const { community } of spotlight.nodes) counts.set(community, (counts.get(community) ?? 0) + 1);
    counts.delete(state.note.community);
    for (const [community, count] of counts) {
      pen.strokeStyle = `${community.color}48`;
      paintBand(pen, state.note, community, Math.min(5, 0.3 * Math.sqrt(count) + 0.5) / scale);
    }
  }
}

/** A veil over the map and the selection on top of it: selecting changes nothing that vis-network holds. */
function paintSpotlight(pen, view) {
  if (!spotlight) return;
  const { x, y, scale, width, height } = view;
  pen.save();
  pen.fillStyle = colors.paper + (view.overview ? "70" : "a0");
  pen.fillRect(x - width / scale, y - height / scale, 2 * width / scale, 2 * height / scale);
  paintLitLinks(pen, view);
  for (const node of spotlight.nodes) if (view.sees(node, node.size)) paintDot(pen, node, litRadius(node, scale), scale);
  for (const node of spotlight.ends) {
    paintDot(pen, node, litRadius(node, scale), scale);
    circle(pen, node, litRadius(node, scale) + 3.5 / scale);
    pen.lineWidth = 2 / scale;
    pen.strokeStyle = colors.ink;
    pen.stroke();
  }
  pen.restore();
}
