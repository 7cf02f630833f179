// Memories, doubts, tasks, proposals and health.

import { api } from "./api.js";
import { ago, button, byId, counted, element, empty, fill, keyed, prose, titleOf, toast, verbatim } from "./dom.js";
import { toGraph } from "./graph.js";

const OVERDUE = 36 * 3600_000; // milliseconds since the last nightly run
const STUCK = 10 * 60_000; // since a hook last left a job

const shown = {};
const ticked = new Set(); // these stay in the list, so that a slip can be undone
const opened = new Set(); // the proposals whose evidence is shown

/** Drawing what has not changed would drop the text that the user has selected. */
function update(name, value, rows, nothing, count = 0) {
  if (shown[name] === (shown[name] = JSON.stringify(value))) return;
  const made = rows();
  fill(byId(name), made.length ? made : [empty(nothing)]);
  byId(`${name}-title`)?.setAttribute("data-count", count || "");
}

export async function showMemories() {
  const { memories } = await api("memories");
  const row = ({ path, title, type, project, created, text }) => toGraph("row", path,
    element("span.strip", element("span.title", title), element("span.chip.end", type)),
    element("span.said", ...prose(text.slice(0, 400))),
    element("span.faint", [project, created].filter(Boolean).join(" · ")));
  update("memories", memories, () => memories.map(row), "None yet. `graphify remember` writes one, and so do the hooks.");
}

// Doubts

const FEW_DOUBTS = 3; // more would push the memories out of sight
let showsAllDoubts = false;

const doubted = (role, { id, path, text, created, until }) => toGraph("row", path,
  element("span.said", ...prose(text)),
  element("span.faint", [role, created ?? "undated", until && `until ${until}`, id].filter(Boolean).join(" · ")));

/** Each choice is a label, and what to send as `keep`. */
function doubtCard(title, [memory, other], content, choices) {
  async function settle(keep, { detail: clicks }) {
    if (card.ariaBusy || clicks > 1) return; // the second half of a double click may land on the next card
    card.ariaBusy = "true";
    try {
      const { kept, retired } = await api("settle", "POST", { path: memory.path, other: other?.path, keep });
      toast(retired ? `Archived. To undo: graphify restore ${retired}` : `Kept ${kept.join(" and ")}.`);
      await showDoubts();
      byId(byId("doubted").hidden ? "recent-title" : "doubts-title").focus({ preventScroll: true });
    } catch (error) {
      toast(error.message);
    }
    card.ariaBusy = null;
  }
  const choice = ([label, keep]) => keyed(`${label} ${memory.path} ${other?.path}`, button("action", (event) => settle(keep, event), label));
  const projects = [...new Set([memory.project, other?.project ?? memory.project])].join(", ");
  const card = element("article.doubt",
    element("div.strip", element("h3", title), element("span.faint.end", projects)),
    ...content, element("footer.strip", ...choices.map(choice)));
  card.ariaLabel = title;
  return card;
}

const pairCard = ({ newer, older }) => doubtCard("Which holds?", [newer, older],
  [doubted("Newer", newer), doubted("Older", older)],
  [["Keep newer", "newer"], ["Keep older", "older"], ["Keep both", "both"]]);

const goneLine = ({ name, new_name: now }) => element("p", element("code", name), ...(now ? [" was renamed to ", element("code", now)] : [" is gone"]));
const outdatedCard = ({ memory, gone }) => doubtCard("Out of date?", [memory],
  [doubted("", memory), ...gone.map(goneLine)],
  [["Still holds", null], ["Archive", "none"]]);

export async function showDoubts() {
  const { pairs, outdated } = await api("doubts");
  const count = pairs.length + outdated.length;
  const showAll = () => {
    showsAllDoubts = true;
    showDoubts().catch((error) => toast(error.message));
  };
  function rows() {
    const cards = [...pairs.map(pairCard), ...outdated.map(outdatedCard)];
    if (showsAllDoubts || count <= FEW_DOUBTS) return cards;
    return [...cards.slice(0, FEW_DOUBTS), button("link", showAll, `Show all ${count}`)];
  }
  byId("doubted").hidden = !count;
  update("doubts", [pairs, outdated, showsAllDoubts], rows, "", count);
}

// Tasks

function taskRow({ id, text, status, category, blocked, path }) {
  const box = keyed(id, Object.assign(element("input"), { type: "checkbox", checked: status !== "open" }));
  box.onchange = async () => {
    ticked.add(id);
    try {
      await api(`tasks/${encodeURIComponent(id)}`, "PATCH", { status: box.checked ? "done" : "open" });
    } catch (error) {
      box.checked = !box.checked;
      toast(error.message);
    }
  };
  const source = keyed(`source ${id}`, toGraph("chip", path, category || "note"));
  source.title = `Show ${titleOf(path)} in the graph`;
  return element("div.task", element("label", box, element("span", ...prose(text))), blocked && element("span.chip.warn", "blocked"), source);
}

export async function showTasks() {
  const all = (await api("tasks?all=true")).tasks;
  const tasks = all.filter(({ id, status }) => status === "open" || ticked.has(id));
  const open = tasks.filter(({ status }) => status === "open").length;
  update("tasks", tasks, () => tasks.map(taskRow), "Nothing is open. Checkboxes in the inbox's notes show here.", open);
}

byId("add").onsubmit = async (event) => {
  event.preventDefault();
  const field = byId("new-task");
  const text = field.value;
  if (!text.trim()) return;
  try {
    const { task, status } = await api("tasks", "POST", { text });
    if (field.value === text) field.value = "";
    if (status === "unchanged") toast(`Already open: ${task.text}`);
    await showTasks();
    byId("tasks").querySelector(`[data-key="${CSS.escape(task.id)}"]`)?.scrollIntoView({ block: "nearest" });
  } catch (error) {
    toast(error.message);
  }
};

// Proposals

function proposalCard({ id, project, change, name, text, evidence }) {
  const key = `${project} ${id}`;
  const quotes = element("div.evidence", ...evidence.map(({ quote, path }) => element("p", quote, " ", path && toGraph("link", path, titleOf(path)))));
  const toggle = keyed(`evidence ${key}`, button("link", () => unfold(!opened.has(key)), `Evidence (${evidence.length})`));
  function unfold(open) {
    opened[open ? "add" : "delete"](key);
    [quotes.hidden, toggle.ariaExpanded] = [!open, String(open)];
  }
  async function decide(status, { detail: clicks }) {
    if (card.ariaBusy || clicks > 1) return; // the second half of a double click may land on the next proposal
    card.ariaBusy = "true";
    try {
      const { path } = await api(`proposals/${encodeURIComponent(id)}`, "PATCH", { project, status });
      toast(path ? `Approved. It is in ${path}.` : `${name} is ${status}.`);
      byId("proposals-title").focus({ preventScroll: true });
      await showProposals();
    } catch (error) {
      toast(error.message);
    }
    card.ariaBusy = null;
  }
  const choice = (classes, label, status) => keyed(`${status} ${key}`, button(classes, (event) => decide(status, event), label));
  const card = element("article.proposal",
    element("div.strip", element("h3", name), element("span.faint.end", project), element("span.chip", change.replace("-", " "))),
    element("p", ...verbatim(text)),
    element("footer", choice("action.primary", "Approve", "approved"), choice("action", "Reject", "rejected"), evidence.length && toggle),
    quotes);
  card.ariaLabel = name;
  unfold(opened.has(key));
  return card;
}

export async function showProposals() {
  const { proposals } = await api("proposals");
  const nothing = "Nothing waits for you. The nightly review and `graphify learnings` propose changes here.";
  update("proposals", proposals, () => proposals.map(proposalCard), nothing, proposals.length);
}

// Health

const check = (mood, name, state, ...more) => element("div.check", element(mood ? `span.dot.${mood}` : "span.dot"), element("h3", name), element("span.faint", state), ...more);
const note = (text) => element("p.faint", ...prose(text));
const fault = (text) => element("p.fault", text);
const since = (time) => Date.now() - new Date(time);

function nightlyCheck(night) {
  if (!night) return check("", "Nightly run", "never", note("`graphify schedule install` sets its timer."));
  const late = since(night.time) > OVERDUE;
  return check(night.problems.length ? "bad" : late ? "warn" : "good", "Nightly run", ago(night.time),
    note(night.headline), ...night.problems.map(fault),
    late && note("It is overdue. See `graphify schedule status`."),
    night.report && toGraph("link", night.report, "Show the report"));
}

export function showHealth({ hooks: { last_activity: last, errors }, waiting: { observations, jobs }, nightly }) {
  const stuck = jobs > 0 && since(last) > STUCK;
  const rows = [
    check(errors.length ? "bad" : last && "good", "Hooks", last ? ago(last) : "no activity",
      !last && note("`graphify setup` installs them."),
      ...errors.map(({ time, event, message }) => fault(`${event}, ${ago(time)}: ${message}`))),
    check(stuck ? "warn" : last && "good", "Waiting", " ", note(`${counted(observations, "observation")}, ${counted(jobs, "job")}`),
      stuck && note("The jobs are overdue. Run `graphify doctor`.")),
    nightlyCheck(nightly),
  ];
  update("health", rows.map((row) => row.textContent), () => rows);
}
