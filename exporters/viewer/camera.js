// Where the map looks.

const FLIGHT = 320; // milliseconds
const MAX_FIT_SCALE = 1.7;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
let flight = 0;
let isCameraHeld = false; // whether the user chose where it looks, and not the selection

function holdCamera() {
  isCameraHeld = true;
}

function stopFlight() {
  cancelAnimationFrame(flight);
  flight = 0;
}

/** By the clock: vis-network's own animation counts frames, and so crawls on a slow machine. */
function flyTo({ x, y, scale }, instant = false) {
  stopFlight();
  if (instant || reducedMotion.matches) return network.moveTo({ position: { x, y }, scale });
  const [from, start] = [currentView(), performance.now()];
  flight = requestAnimationFrame(function step() {
    const time = Math.min(1, (performance.now() - start) / FLIGHT);
    const mix = (one, other) => one + (other - one) * (1 - (1 - time) ** 3);
    network.moveTo({ position: { x: mix(from.x, x), y: mix(from.y, y) }, scale: 1 / mix(1 / from.scale, 1 / scale) });
    flight = time < 1 ? requestAnimationFrame(step) : 0;
  });
}

/** The view that holds these nodes or discs, with room for their labels. */
function around(things) {
  let [left, right, above, below] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { x, y, radius = 45 } of things) {
    [left, right] = [Math.min(left, x - radius), Math.max(right, x + radius)];
    [above, below] = [Math.min(above, y - radius), Math.max(below, y + radius)];
  }
  const room = (pixels) => Math.max(40, pixels * 0.96 - 24);
  const scale = Math.min(MAX_FIT_SCALE, room(map.clientWidth) / (right - left), room(map.clientHeight) / (below - above));
  return { x: (left + right) / 2, y: (above + below) / 2, scale };
}

function frameAll(instant) {
  const discs = [...communities.values()];
  const shown = discs.filter((disc) => disc.shown.length);
  flyTo(around(shown.length ? shown : discs), instant);
}

/** Bring the first hits of a search into view, or else the selection. */
function frameSelection(instant) {
  const { note, to, community, depth } = state;
  isCameraHeld = false;
  if (note || spotlight?.found) showFilterSheet(false); // it lies over the map
  if (spotlight?.found) return flyTo(around(spotlight.found.slice(0, FIRST_PAGE)), instant);
  if (!note) return community ? flyTo(around([community]), instant) : frameAll(instant);
  return flyTo(around(to || depth > 1 ? spotlight.nodes : [note.community, ...spotlight.nodes]), instant);
}

/** Only as far as is needed to see the node. */
function reveal(node) {
  const view = currentView();
  if (!flight && !view.sees(node, -node.size)) flyTo({ x: node.x, y: node.y, scale: view.scale });
}

function returnTo(camera, instant) {
  holdCamera();
  flyTo(camera, instant);
}

function showWholeMap() {
  holdCamera();
  frameAll();
}

function zoom(factor) {
  const view = currentView();
  holdCamera();
  flyTo({ ...view, scale: Math.min(10, Math.max(around(communities.values()).scale / 2, view.scale * factor)) });
}

function pan(right, down) {
  const { x, y, scale } = currentView();
  holdCamera();
  flyTo({ x: x + right * 80 / scale, y: y + down * 80 / scale, scale }, true);
}

for (const gesture of ["dragStart", "zoom"]) {
  network.on(gesture, stopFlight);
  network.on(gesture, holdCamera);
}
byId("zoom-in").onclick = () => zoom(1.6);
byId("zoom-out").onclick = () => zoom(1 / 1.6);
byId("fit").onclick = showWholeMap;
