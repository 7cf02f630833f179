// Light and dark: the system's choice, until the switch says otherwise.

const systemDark = matchMedia("(prefers-color-scheme: dark)");
const colors = {};
let chosenTheme = null;
try {
  chosenTheme = localStorage.getItem("graphify-theme");
} catch {
  // some browsers give local files no storage; the choice then lasts as long as the page
}

function applyTheme() {
  const root = document.documentElement;
  root.dataset.theme = chosenTheme ?? (systemDark.matches ? "dark" : "light");
  for (const name of ["paper", "ink", "faint"]) colors[name] = getComputedStyle(root).getPropertyValue(`--${name}`).trim();
}

function themeChanged() {
  applyTheme();
  recolorMap();
}

function switchTheme() {
  const dark = document.documentElement.dataset.theme !== "dark";
  chosenTheme = dark === systemDark.matches ? null : dark ? "dark" : "light";
  try {
    if (chosenTheme) localStorage.setItem("graphify-theme", chosenTheme);
    else localStorage.removeItem("graphify-theme");
  } catch {
    // as above
  }
  themeChanged();
}

applyTheme();
systemDark.onchange = themeChanged;
byId("theme").onclick = switchTheme;
