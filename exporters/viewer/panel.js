// The side panel: showing one of its pages, and keeping the reader's place in it.

const panel = byId("panel");
let panelFilled = null; // a promise, if a part of the page comes later

function showPanel(found) {
  const focused = panel.contains(document.activeElement) && document.activeElement;
  panelFilled = null;
  panel.replaceChildren(...pageFor(found).filter(Boolean));
  panel.classList.remove("scrolled");
  panel.scrollTop = 0;
  searchBox.placeholder = state.picking ? `Path from ${state.note.label} to…` : "Search names, aliases and tags";
  if (focused) focusPanel(focused.id); // what had the focus is gone, and the keyboard must not lose its place
}

function focusPanel(id) {
  ((id && byId(id)) || panel.querySelector("h2") || panel.querySelector("button"))?.focus({ preventScroll: true });
}

const listsInPanel = () => [...panel.querySelectorAll(".paged")];
const panelSnapshot = () => ({ scroll: panel.scrollTop, rows: listsInPanel().map((list) => list.rowCount()) });

function restorePanel({ scroll, rows }) {
  const filled = panelFilled;
  listsInPanel().forEach((list, at) => list.growTo(rows[at]));
  if (!scroll) return;
  panel.classList.add("scrolled");
  panel.scrollTop = scroll;
  const reached = panel.scrollTop;
  filled?.then(() => {
    if (panelFilled === filled && panel.scrollTop === reached) panel.scrollTop = scroll;
  });
}

// Until then the sections out of sight have no true height, which makes a selection quicker.
panel.onscroll = () => panel.scrollTop > 0 && panel.classList.add("scrolled");
