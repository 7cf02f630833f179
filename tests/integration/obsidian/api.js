// The module "obsidian", written from its documentation. It has only what the plugin imports.

import { createEl } from "./dom.js";

const LINK_ICON = "M9 15l6-6M11 6l1-1a5 5 0 0 1 7 7l-1 1M13 18l-1 1a5 5 0 0 1-7-7l1-1";

export const Platform = { isMacOS: false };
export const Keymap = { isModEvent: (event) => (event.ctrlKey ? "tab" : false) };
export const setTooltip = (element, text) => element.setAttribute("aria-label", text);
export const getFrontMatterInfo = (text) => ({ contentStart: text.match(/^---\n.*?\n---\n/s)?.[0].length ?? 0 });

export function setIcon(element) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", LINK_ICON);
  element.appendChild(svg).append(path);
}

export class Events {
  listeners = new Set();

  on(name, callback) {
    const listener = { name, callback, off: () => this.listeners.delete(listener) };
    this.listeners.add(listener);
    return listener;
  }

  trigger(name, ...data) {
    for (const listener of this.listeners) if (listener.name === name) listener.callback(...data);
  }
}

class Component {
  #cleanUps = [];

  register(cleanUp) { this.#cleanUps.push(cleanUp); }
  registerEvent(listener) { this.register(listener.off); }
  registerDomEvent(element, name, callback) { element.addEventListener(name, callback); }
  unload() { this.#cleanUps.forEach((cleanUp) => cleanUp()); }
}

export class Plugin extends Component {
  constructor(app) {
    super();
    this.app = app;
  }

  registerView(type, create) { this.app.views.set(type, create); }
  registerHoverLinkSource(id) { this.app.hoverSources.add(id); }
  addCommand(command) { this.app.commands.set(command.name, command); }
  addRibbonIcon() {}
}

export class ItemView extends Component {
  constructor(leaf) {
    super();
    this.leaf = leaf;
    this.app = leaf.app;
    this.containerEl = createEl("div", "workspace-leaf-content");
    this.contentEl = this.containerEl.createDiv("view-content");
  }
}

export class FileSystemAdapter {
  constructor(folder) { this.getBasePath = () => folder; }
}

/** A text area. Its edits go through the browser's own history, so Ctrl+Z undoes them. */
class Editor {
  constructor(area) { this.area = area; }

  getValue() { return this.area.value; }
  getSelection() { return this.area.value.slice(this.area.selectionStart, this.area.selectionEnd); }
  getCursor(side) { return this.offsetToPos(side === "from" ? this.area.selectionStart : this.area.selectionEnd); }
  setCursor(position) { this.area.selectionStart = this.area.selectionEnd = this.posToOffset(position); }
  scrollIntoView() {}

  posToOffset({ line, ch }) {
    return this.area.value.split("\n").slice(0, line).reduce((sum, text) => sum + text.length + 1, ch);
  }

  offsetToPos(offset) {
    const lines = this.area.value.slice(0, offset).split("\n");
    return { line: lines.length - 1, ch: lines.at(-1).length };
  }

  replaceRange(text, from, to = from) {
    const focused = document.activeElement;
    this.area.focus();
    this.area.setSelectionRange(this.posToOffset(from), this.posToOffset(to));
    document.execCommand("insertText", false, text);
    focused.focus();
  }
}

export class MarkdownView extends ItemView {
  mode = "source";

  constructor(leaf, file, text) {
    super(leaf);
    this.file = file;
    this.saved = text;
    this.contentEl.createDiv({ cls: "inline-title", text: file.basename });
    this.editor = new Editor(this.contentEl.createEl("textarea", { text }));
    this.editor.area.addEventListener("input", () => this.app.workspace.trigger("editor-change", this.editor, this));
  }

  getMode() { return this.mode; }

  async save() {
    if (this.saved === this.editor.getValue()) return;
    this.saved = this.editor.getValue();
    await this.app.vault.modify(this.file, this.saved);
  }
}

export class Notice {
  constructor(message) {
    this.element = document.querySelector(".notice-container").createDiv("notice");
    this.setMessage(message);
  }

  setMessage(message) { this.element.replaceChildren(message); }
  hide() { this.element.remove(); }
}

export class SuggestModal {
  emptyStateText = "No results found.";
  #items = [];
  #selected = 0;
  #onModEnter = null;
  scope = { register: (_modifiers, _key, callback) => { this.#onModEnter = callback; } };

  constructor(app) {
    this.app = app;
    this.modalEl = createEl("div", "prompt");
    this.inputEl = this.modalEl.createEl("input");
    this.resultContainerEl = this.modalEl.createDiv("prompt-results");
    this.inputEl.addEventListener("input", () => this.#update());
    this.inputEl.addEventListener("keydown", (event) => this.#onKey(event));
  }

  setPlaceholder(text) { this.inputEl.placeholder = text; }
  onClose() {}

  setInstructions(instructions) {
    const line = this.modalEl.createDiv("prompt-instructions");
    for (const { command, purpose } of instructions) line.createSpan({ text: `${command} ${purpose}` });
  }

  open() {
    document.body.append(this.modalEl);
    this.inputEl.focus();
    this.#update();
  }

  close() {
    this.modalEl.remove();
    this.onClose();
  }

  selectActiveSuggestion(event) {
    if (!this.#items.length) return;
    this.close();
    this.onChooseSuggestion(this.#items[this.#selected], event);
  }

  /** Each list is shown when it comes. The documentation does not promise that a late one is dropped. */
  async #update() {
    this.#items = await this.getSuggestions(this.inputEl.value);
    this.resultContainerEl.empty();
    for (const item of this.#items) this.renderSuggestion(item, this.resultContainerEl.createDiv("suggestion-item"));
    if (!this.#items.length) this.resultContainerEl.createDiv({ cls: "suggestion-empty", text: this.emptyStateText });
    this.#select(0);
  }

  #select(at) {
    this.#selected = Math.max(0, Math.min(at, this.#items.length - 1));
    const rows = this.resultContainerEl.querySelectorAll(".suggestion-item");
    rows.forEach((row, number) => row.classList.toggle("is-selected", number === this.#selected));
  }

  #onKey(event) {
    if (event.key === "ArrowDown") this.#select(this.#selected + 1);
    else if (event.key === "Escape") this.close();
    else if (event.key === "Enter" && event.ctrlKey) this.#onModEnter?.(event);
    else if (event.key === "Enter") this.selectActiveSuggestion(event);
    else return;
    event.preventDefault();
  }
}

export class FuzzySuggestModal extends SuggestModal {
  getSuggestions(query) { return this.getItems().filter((item) => this.getItemText(item).includes(query)); }
  renderSuggestion(item, row) { row.setText(this.getItemText(item)); }
  onChooseSuggestion(item, event) { this.onChooseItem(item, event); }
}
