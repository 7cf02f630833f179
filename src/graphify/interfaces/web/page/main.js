// Unlock the page, and keep it in step with the vault.

import { api, hasToken, setToken, takeTokenFromLink } from "./api.js";
import { byId, element, prose } from "./dom.js";
import { showDoubts } from "./doubts.js";
import { followGraph } from "./graph.js";
import { showHealth } from "./health.js";
import { showMemories } from "./memories.js";
import { showProposals } from "./proposals.js";
import "./reader.js";
import "./search.js";
import { followHistory, setOnline, setRevision } from "./state.js";
import { showTasks } from "./tasks.js";

const PAUSE = 2000; // milliseconds between two looks
const PROPOSALS_EVERY = 5; // looks; a new proposal changes no note
const DOUBTS_EVERY = 30; // nor does a commit, or a new day

let revision = null; // the one that the panels show
let looks = 0;
let timer = 0;

function pulse(mood, text) {
  if (byId("pulse").textContent !== text) byId("pulse").replaceChildren(element(`span.dot.${mood}`), text);
}

/** It stays for as long as its cause does. */
function trouble(text) {
  if (byId("trouble").textContent !== text.replaceAll("`", "")) byId("trouble").replaceChildren(...prose(text));
}

function lock(reason) {
  byId("lock-reason").replaceChildren(...prose(reason));
  [byId("lock").hidden, byId("desk").hidden] = [false, true];
  byId("token").focus();
}

async function catchUp() {
  const health = await api("health");
  byId("vault").textContent = health.vault;
  document.title = `${health.vault} · Mission Control`;
  [byId("lock").hidden, byId("desk").hidden] = [true, false];
  showHealth(health);
  setRevision(health.revision);
  followGraph(health.revision);
  if (health.revision !== revision) await Promise.all([showMemories(), showTasks(), showProposals(), showDoubts()]);
  else if (++looks % DOUBTS_EVERY === 0) await Promise.all([showMemories(), showProposals(), showDoubts()]);
  else if (looks % PROPOSALS_EVERY === 0) await showProposals();
  revision = health.revision;
}

async function look() {
  clearTimeout(timer);
  if (!hasToken()) return lock("Paste the link that `graphify serve` printed, or its token.");
  try {
    await catchUp();
    pulse("good", "Live");
    trouble("");
    setOnline(true);
  } catch (error) {
    revision = null; // what the panels show may have missed something
    trouble(error.status === 401 ? "" : error.message);
    setOnline(false);
    if (error.status === 401) return lock("That token does not fit. Each run of `graphify serve` prints a new link.");
    [byId("lock").hidden, byId("desk").hidden] = [true, false];
    pulse("bad", error.status ? "Failing" : "Offline");
  }
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(look, PAUSE);
}

// The switch is the viewer's, and the two share its stored choice.
const systemDark = matchMedia("(prefers-color-scheme: dark)");
function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem("graphify-theme") ?? (systemDark.matches ? "dark" : "light");
}

function arrive() {
  const isNewLink = takeTokenFromLink(); // a new run's link may be pasted into this tab
  followHistory();
  if (isNewLink || revision === null) look();
}

byId("lock").onsubmit = (event) => {
  event.preventDefault();
  const isToken = setToken(byId("token").value);
  byId("token").value = "";
  if (isToken) look();
  else lock("That has no token in it. Paste the whole link that `graphify serve` printed, or the value of `GRAPHIFY_SERVE_TOKEN`.");
};
systemDark.onchange = applyTheme;
addEventListener("storage", applyTheme);
addEventListener("popstate", arrive);
document.addEventListener("visibilitychange", () => document.hidden || look());
applyTheme();
arrive();
