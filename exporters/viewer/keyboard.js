// The keys, and the dialog that lists them.

const setDepth = (depth) => state.note && go({ note: state.note, depth });
const SHORTCUTS = [
  [["/"], "Search", () => { searchBox.focus(); searchBox.select(); }],
  [["↑", "↓"], "Move through the panel"],
  [["Enter"], "Choose; in the search box, the first result"],
  [["Esc"], "Close, cancel, or go up one level"],
  [["1", "2", "3"], "Depth of the neighbourhood", (key) => setDepth(Number(key))],
  [["p"], "Path from the selected node", askForPathEnd],
  [["o"], "Open in Obsidian", () => byId("obsidian")?.click()],
  [["f"], "Filters", () => toggleFilters()],
  [["m"], "Go to the map, where the arrows move it", () => map.focus()],
  [["+", "-"], "Zoom", (key) => zoom(key === "+" ? 1.6 : 1 / 1.6)],
  [["0"], "The whole map", showWholeMap],
  [["t"], "Light or dark", switchTheme],
  [["?"], "This list", () => byId("keys").showModal()],
];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function stepBack() {
  const { note, to, picking } = state;
  if (!byId("filters").hidden) toggleFilters(false);
  else if (state.query || picking) {
    state.picking = false;
    setQuery("");
  } else if (document.activeElement === searchBox) focusPanel();
  else if (to) go({ note });
  else go(note && isLarge ? { community: note.community } : {});
}

function moveFocus(down) {
  const stops = [searchBox, ...panel.querySelectorAll("h2, button, a")];
  stops[Math.max(0, stops.indexOf(document.activeElement)) + down]?.focus();
}

/** Whether the key was ours. */
function press(key, target) {
  const shortcut = SHORTCUTS.find(([keys, , act]) => act && keys.includes(key));
  if (key === "Escape") stepBack();
  else if (ARROWS[key] && map.contains(target)) pan(...ARROWS[key]);
  else if (ARROWS[key]?.[1] && !target.closest("main")) moveFocus(ARROWS[key][1]);
  else if (key === "Enter" && target === searchBox) {
    const first = state.query.trim() && panel.querySelector(".row");
    if (first) {
      first.focus();
      first.click();
    }
  } else if (shortcut && target.type !== "search") shortcut[2](key);
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  // While Chinese or Japanese is being composed, Enter and the arrows belong to the input method.
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
  if (press(event.key === "=" ? "+" : event.key, event.target)) event.preventDefault();
});

byId("keys").append(
  element("h2", "Keys"),
  element("dl", ...SHORTCUTS.flatMap(([keys, does]) => [element("dt", ...keys.flatMap((key) => [element("kbd", key), " "])), element("dd", does)])),
  button("action", () => byId("keys").close(), "Close"),
);
byId("help").onclick = () => byId("keys").showModal();
