// The open tasks.

import { api } from "./api.js";
import { byId, element, keyed, prose, titleOf, toast } from "./dom.js";
import { toNote } from "./links.js";
import { update } from "./panel.js";

const ticked = new Set(); // these stay in the list, so that a slip can be undone

function taskRow({ id, text, status, category, blocked, path, line }) {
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
  const source = keyed(`source ${id}`, toNote("chip", { path, line }, category || "note"));
  source.title = `Read ${titleOf(path)}`;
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
