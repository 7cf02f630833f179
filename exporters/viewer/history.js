// Back and Forward. An entry has an address, which can be bookmarked, and a view: how far one had scrolled and moved.
// In Mission Control's frame, the page around it keeps the entries, since a frame's own end when it is drawn again.

const isFramed = location.protocol === "blob:";
const tellHost = isFramed && parent.viewerMoved;
const viewsLeft = new Map(); // by entry. Once Back is pressed, it is too late to write to the entry that was left.
let entry = null;
let lastStepKind = null;

const newEntry = () => Math.random();
const addressInUrl = () => location.hash.slice(1);

/** What the address lacks, as plain JSON. */
function snapshot() {
  const { x, y, scale } = currentView();
  return {
    camera: isCameraHeld ? { x, y, scale } : null,
    panel: panelSnapshot(),
    filtersOpen: !byId("filters").hidden,
    focus: document.activeElement?.id ?? "",
  };
}

function restore(view, instant = true) {
  showFilterSheet(view.filtersOpen);
  restorePanel(view.panel);
  if (view.camera) returnTo(view.camera, instant);
  if (view.focus && document.hasFocus()) byId(view.focus)?.focus({ preventScroll: true });
}

/** Make a change to the state that Back undoes. A run of changes of one `kind`, such as typing, is one step. */
function takeStep(change, kind = null) {
  const continues = kind !== null && kind === lastStepKind;
  const [before, left] = [addressInUrl(), continues ? null : snapshot()];
  change();
  const address = currentAddress();
  if (address === before) return;
  lastStepKind = kind;
  if (continues || tellHost) {
    history.replaceState({ entry }, "", `#${address}`);
  } else {
    viewsLeft.delete(entry);
    history.replaceState({ entry, view: left }, "");
    entry = newEntry();
    history.pushState({ entry }, "", `#${address}`);
  }
  if (tellHost) tellHost(address, !continues, left);
}

function showAddress(address, instant) {
  const before = String(filterPairs());
  readAddress(address);
  lastStepKind = null;
  if (instant || String(filterPairs()) !== before) applyFilters();
  refresh();
  frameSelection(instant);
}

/** Show the entry that the browser is at. On loading, the camera is not put back: a build may have moved the nodes. */
function followHistory({ loading }) {
  if (!loading) viewsLeft.set(entry, snapshot());
  if (!history.state) history.replaceState({ entry: newEntry() }, "");
  entry = history.state.entry;
  const view = viewsLeft.get(entry) ?? history.state.view;
  showAddress(addressInUrl(), loading);
  if (view) restore(loading ? { ...view, camera: null } : view, loading);
}

addEventListener("popstate", () => followHistory({ loading: false }));
if (!isFramed) addEventListener("beforeunload", () => history.replaceState({ entry, view: snapshot() }, ""));

/** For the page around the frame. */
window.viewer = {
  has: (id) => nodeAt.has(id),
  show(address) {
    history.replaceState({ entry }, "", `#${address}`);
    showAddress(address, false);
  },
  snapshot,
  restore,
};
