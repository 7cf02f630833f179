// Draw what graphify says of a note. Whatever comes from a note is set as text.

import { Keymap, type PaneType, setIcon, setTooltip } from "obsidian";
import type { Community, Note, PaneAnswer } from "./answers";
import { drawStatus, type Status } from "./status";

export const ROW_LINK = "graphify-link";

export interface RowActions {
  open(path: string, where: PaneType | boolean): void;
  preview(path: string, event: MouseEvent, target: HTMLElement): void;
  insert(path: string): void;
}

const NOT_SHOWN: Record<Exclude<PaneAnswer["standing"], "shown">, Status> = {
  private: { message: "This note is private.", advice: "Graphify leaves it out of the graph and of every answer." },
  excluded: { message: "This note is excluded.", advice: "See Obsidian's excluded files, or .graphifyignore." },
  generated: { message: "This note is among graphify's maps.", advice: "They are not part of the graph." },
  unreadable: { message: "This note cannot be read." },
  unknown: { message: "This note is not in the graph.", advice: "It is in a folder that graphify does not read." },
};

export function drawAnswer(parent: HTMLElement, answer: PaneAnswer, actions: RowActions): void {
  parent.empty();
  if (answer.standing !== "shown") {
    drawStatus(parent.createDiv("graphify-status"), { advice: answer.problem, ...NOT_SHOWN[answer.standing] });
    return;
  }
  drawRelated(parent, answer, actions);
  drawMemories(parent, answer, actions);
  drawCommunity(parent, answer.community, actions);
}

function drawRelated(parent: HTMLElement, { related }: PaneAnswer, actions: RowActions): void {
  const section = addSection(parent, "Related notes", related.length);
  if (!related.length) addRemark(section, "Nothing found that is not linked already.");
  for (const note of related) {
    addRow(section, note, actions).createDiv({ cls: "graphify-detail", text: note.reason });
  }
}

function drawMemories(parent: HTMLElement, { memories, more_memories }: PaneAnswer, actions: RowActions): void {
  const section = addSection(parent, "Memories", memories.length + more_memories);
  if (!memories.length) addRemark(section, "None is linked with this note or names it.");
  for (const memory of memories) {
    const detail = addRow(section, memory, actions).createDiv("graphify-detail");
    detail.createSpan({ cls: "graphify-badge", text: memory.type });
    if (memory.text.replace(/\.$/, "") !== memory.title) detail.appendText(memory.text);
  }
  if (more_memories) addRemark(section, `And ${more_memories} more.`);
}

function drawCommunity(parent: HTMLElement, community: Community | null, actions: RowActions): void {
  const section = addSection(parent, "Community", community?.notes ?? 0);
  if (!community) {
    addRemark(section, "This note has too few links to be in one.");
    return;
  }
  if (community.map) {
    addRow(section, { path: community.map, title: community.name }, actions).addClass("graphify-community");
  } else {
    section.createDiv({ cls: ["graphify-remark", "graphify-community"], text: community.name });
  }
  for (const note of community.main_notes) addRow(section, note, actions);
}

function addSection(parent: HTMLElement, title: string, count: number): HTMLElement {
  const section = parent.createEl("section", { cls: "graphify-section", attr: { "data-section": title } });
  const heading = section.createDiv({ cls: "graphify-heading", attr: { role: "heading", "aria-level": 3 } });
  heading.createSpan({ text: title });
  if (count) heading.createSpan({ cls: "graphify-count", text: count.toLocaleString() });
  return section;
}

function addRemark(section: HTMLElement, text: string): void {
  section.createDiv({ cls: "graphify-remark", text });
}

/** Add a note's row, and return its link, which may take details. */
function addRow(section: HTMLElement, { path, title }: Note, actions: RowActions): HTMLElement {
  const row = section.createDiv("graphify-row");
  const key = `${section.dataset.section ?? ""}: ${path}`; // a note may be in several sections
  const link = row.createDiv({ cls: ROW_LINK, attr: { role: "link", tabindex: 0, "data-key": key } });
  link.createDiv({ cls: "graphify-title", text: title });
  link.addEventListener("click", (event) => actions.open(path, Keymap.isModEvent(event)));
  link.addEventListener("auxclick", (event) => {
    if (event.button === 1) actions.open(path, "tab");
  });
  link.addEventListener("mouseover", (event) => actions.preview(path, event, link));
  link.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the editor, which gets the focus, would get the key too
    if (event.shiftKey) actions.insert(path);
    else actions.open(path, Keymap.isModEvent(event));
  });

  const insert = row.createEl("button", { cls: ["clickable-icon", "graphify-insert"] });
  setIcon(insert, "link");
  setTooltip(insert, `Insert a link to ${title}`);
  insert.addEventListener("click", () => actions.insert(path));
  return link;
}
