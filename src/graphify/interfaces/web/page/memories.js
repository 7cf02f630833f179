// The newest memories.

import { api } from "./api.js";
import { element, prose } from "./dom.js";
import { toNote } from "./links.js";
import { update } from "./panel.js";

export async function showMemories() {
  const { memories } = await api("memories");
  const row = ({ path, title, type, project, created, text }) => toNote("row", { path },
    element("span.strip", element("span.title", title), element("span.chip.end", type)),
    element("span.said", ...prose(text.slice(0, 400))),
    element("span.faint", [project, created].filter(Boolean).join(" · ")));
  update("memories", memories, () => memories.map(row), "None yet. `graphify remember` writes one, and so do the hooks.");
}
