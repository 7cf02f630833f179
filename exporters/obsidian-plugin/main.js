// Bundled by `make plugin` from exporters/obsidian-plugin/src/ in obsidian-graphify.
"use strict";
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// src/main.ts
var main_exports = {};
__export(main_exports, {
  default: () => GraphifyPlugin
});
module.exports = __toCommonJS(main_exports);
var import_obsidian8 = require("obsidian");

// src/commands.ts
var import_obsidian7 = require("obsidian");

// src/notes.ts
var import_obsidian = require("obsidian");
async function openNote(app, path, where, place) {
  const file = fileAt(app, path);
  if (!file) return;
  const leaf = app.workspace.getLeaf(where);
  if (place && file.extension === "md") {
    const position = { line: place - 1, ch: 0 };
    await leaf.openFile(file, { active: true, eState: { line: position.line } });
    if (leaf.view instanceof import_obsidian.MarkdownView && leaf.view.getMode() === "source") {
      leaf.view.editor.setCursor(position);
      leaf.view.editor.scrollIntoView({ from: position, to: position }, true);
    }
  } else {
    const eState = place && file.extension === "pdf" ? { subpath: `#page=${place}` } : {};
    await leaf.openFile(file, { active: true, eState });
  }
}
function insertLink(app, note, path) {
  const target = fileAt(app, path);
  if (!target) return;
  const views = viewsOf(app, note);
  const view = views.find((one) => one.getMode() === "source");
  if (!view) {
    new import_obsidian.Notice(views.length ? "Switch this note to editing view to insert a link." : "Open the note to insert a link.");
    return;
  }
  insertAtCursor(view.editor, app.fileManager.generateMarkdownLink(target, note.path));
  app.workspace.setActiveLeaf(view.leaf, { focus: true });
}
function focusNote(app) {
  const leaf = app.workspace.getMostRecentLeaf();
  if (leaf) app.workspace.setActiveLeaf(leaf, { focus: true });
}
function nameOf(path) {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/, "");
}
function fileAt(app, path) {
  const file = app.vault.getFileByPath(path);
  if (!file) new import_obsidian.Notice(`${path} is not a file in this vault.`);
  return file;
}
function viewsOf(app, note) {
  const leaves = [app.workspace.getMostRecentLeaf(), ...app.workspace.getLeavesOfType("markdown")];
  return leaves.flatMap((leaf) => leaf?.view instanceof import_obsidian.MarkdownView && leaf.view.file === note ? [leaf.view] : []);
}
function breakAfter(text) {
  if (text === "" || text.endsWith("\n\n")) return "";
  return text.endsWith("\n") ? "\n" : "\n\n";
}
function insertAtCursor(editor, link) {
  const text = editor.getValue();
  let offset = editor.posToOffset(editor.getCursor("to"));
  let inserted;
  if (offset <= (0, import_obsidian.getFrontMatterInfo)(text).contentStart) {
    offset = text.length;
    inserted = breakAfter(text) + link;
  } else {
    const before = /[^\s([]/.test(text.charAt(offset - 1)) ? " " : "";
    const after = /[\p{L}\p{N}[]/u.test(text.charAt(offset)) ? " " : "";
    inserted = before + link + after;
  }
  editor.replaceRange(inserted, editor.offsetToPos(offset));
  const end = editor.offsetToPos(offset + inserted.length);
  editor.setCursor(end);
  editor.scrollIntoView({ from: end, to: end });
}

// src/pane.ts
var import_obsidian4 = require("obsidian");

// src/pane-content.ts
var import_obsidian3 = require("obsidian");

// src/status.ts
var import_obsidian2 = require("obsidian");
var INSTALL = "graphify plugin install";
var IN_TERMINAL = "In a terminal, go to this vault's folder and run:";
var PROBLEM_SHOWN = 15e3;
var Problem = class extends Error {
  constructor(message, advice, command) {
    super(message);
    this.advice = advice;
    this.command = command;
  }
  advice;
  command;
};
function notSetUp() {
  return new Problem("Graphify is not set up on this computer.", `Install it if need be. ${IN_TERMINAL}`, INSTALL);
}
function missing(python) {
  const message = `Graphify cannot be started with ${python}.`;
  if (process.env.FLATPAK_ID) {
    const advice = "As a Flatpak, Obsidian sees only a Python in your home folder. Install graphify with one.";
    return new Problem(message, `${advice} ${IN_TERMINAL}`, INSTALL);
  }
  return new Problem(message, `It may have been moved or uninstalled. Install it again. ${IN_TERMINAL}`, INSTALL);
}
function programIsOlder() {
  return new Problem("Graphify on this computer is older than this plugin.", `Upgrade it. ${IN_TERMINAL}`, INSTALL);
}
function pluginIsOlder() {
  const advice = "Run this in a terminal, in this vault's folder, and then restart Obsidian:";
  return new Problem("This plugin is older than graphify on this computer.", advice, INSTALL);
}
function firstIndex(progress) {
  return { message: "Building the first index\u2026", advice: progress || "This happens once, and you can keep writing." };
}
function statusOf(error) {
  return error instanceof Problem ? error : { message: `Graphify failed: ${String(error)}` };
}
function drawStatus(parent, { message, advice, command }) {
  parent.empty();
  parent.createDiv({ cls: "graphify-message", text: message });
  if (advice) parent.createDiv({ cls: "graphify-advice", text: advice });
  if (command) parent.createEl("code", { cls: "graphify-command", text: command });
}
async function withNotice(doing, work) {
  const asFragment = (status) => createFragment((fragment) => drawStatus(fragment, status));
  const notice = new import_obsidian2.Notice(doing, 0);
  try {
    await work((status) => notice.setMessage(asFragment(status)));
  } catch (error) {
    new import_obsidian2.Notice(asFragment(statusOf(error)), PROBLEM_SHOWN);
  } finally {
    notice.hide();
  }
}

// src/pane-content.ts
var ROW_LINK = "graphify-link";
var NOT_SHOWN = {
  private: { message: "This note is private.", advice: "Graphify leaves it out of the graph and of every answer." },
  excluded: { message: "This note is excluded.", advice: "See Obsidian's excluded files, or .graphifyignore." },
  generated: { message: "This note is among graphify's maps.", advice: "They are not part of the graph." },
  unreadable: { message: "This note cannot be read." },
  unknown: { message: "This note is not in the graph.", advice: "It is in a folder that graphify does not read." }
};
function drawAnswer(parent, answer, actions) {
  parent.empty();
  if (answer.standing !== "shown") {
    drawStatus(parent.createDiv("graphify-status"), { advice: answer.problem, ...NOT_SHOWN[answer.standing] });
    return;
  }
  drawRelated(parent, answer, actions);
  drawMemories(parent, answer, actions);
  drawCommunity(parent, answer.community, actions);
}
function drawRelated(parent, { related }, actions) {
  const section = addSection(parent, "Related notes", related.length);
  if (!related.length) addRemark(section, "Nothing found that is not linked already.");
  for (const note of related) {
    addRow(section, note, actions).createDiv({ cls: "graphify-detail", text: note.reason });
  }
}
function drawMemories(parent, { memories, more_memories }, actions) {
  const section = addSection(parent, "Memories", memories.length + more_memories);
  if (!memories.length) addRemark(section, "None is linked with this note or names it.");
  for (const memory of memories) {
    const detail = addRow(section, memory, actions).createDiv("graphify-detail");
    detail.createSpan({ cls: "graphify-badge", text: memory.type });
    if (memory.text.replace(/\.$/, "") !== memory.title) detail.appendText(memory.text);
  }
  if (more_memories) addRemark(section, `And ${more_memories} more.`);
}
function drawCommunity(parent, community, actions) {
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
function addSection(parent, title, count) {
  const section = parent.createEl("section", { cls: "graphify-section", attr: { "data-section": title } });
  const heading = section.createDiv({ cls: "graphify-heading", attr: { role: "heading", "aria-level": 3 } });
  heading.createSpan({ text: title });
  if (count) heading.createSpan({ cls: "graphify-count", text: count.toLocaleString() });
  return section;
}
function addRemark(section, text) {
  section.createDiv({ cls: "graphify-remark", text });
}
function addRow(section, { path, title }, actions) {
  const row = section.createDiv("graphify-row");
  const key = `${section.dataset.section ?? ""}: ${path}`;
  const link = row.createDiv({ cls: ROW_LINK, attr: { role: "link", tabindex: 0, "data-key": key } });
  link.createDiv({ cls: "graphify-title", text: title });
  link.addEventListener("click", (event) => actions.open(path, import_obsidian3.Keymap.isModEvent(event)));
  link.addEventListener("auxclick", (event) => {
    if (event.button === 1) actions.open(path, "tab");
  });
  link.addEventListener("mouseover", (event) => actions.preview(path, event, link));
  link.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.shiftKey) actions.insert(path);
    else actions.open(path, import_obsidian3.Keymap.isModEvent(event));
  });
  const insert = row.createEl("button", { cls: ["clickable-icon", "graphify-insert"] });
  (0, import_obsidian3.setIcon)(insert, "link");
  (0, import_obsidian3.setTooltip)(insert, `Insert a link to ${title}`);
  insert.addEventListener("click", () => actions.insert(path));
  return link;
}

// src/pane.ts
var PANE = "graphify-pane";
var ICON = "waypoints";
var AFTER_OPENING = 150;
var AFTER_EDITING = 1e3;
var Pane = class extends import_obsidian4.ItemView {
  constructor(leaf, graphify) {
    super(leaf);
    this.graphify = graphify;
  }
  graphify;
  hoverPopover = null;
  navigation = false;
  headerEl = createDiv("graphify-note");
  statusEl = createDiv({ cls: "graphify-status", attr: { role: "status" } });
  answerEl = createDiv();
  path;
  // of the file that the pane is about; undefined before the first look
  drawn = "";
  // the answer on show, as JSON
  isStale = false;
  timer = null;
  asking = null;
  getViewType() {
    return PANE;
  }
  getDisplayText() {
    return "Graphify";
  }
  getIcon() {
    return ICON;
  }
  onOpen() {
    const { vault, workspace } = this.app;
    this.contentEl.addClass("graphify-pane");
    this.contentEl.tabIndex = -1;
    this.contentEl.append(this.headerEl, this.statusEl, this.answerEl);
    this.registerDomEvent(this.contentEl, "keydown", (event) => this.onKey(event));
    const follow = () => this.follow();
    this.registerEvent(workspace.on("file-open", follow));
    this.registerEvent(workspace.on("active-leaf-change", follow));
    this.registerEvent(workspace.on("layout-change", follow));
    this.registerEvent(workspace.on("resize", follow));
    const onChange = () => {
      this.isStale = true;
      this.follow(AFTER_EDITING);
    };
    this.registerEvent(vault.on("create", onChange));
    this.registerEvent(vault.on("modify", onChange));
    this.registerEvent(vault.on("rename", onChange));
    this.registerEvent(vault.on("delete", onChange));
    this.registerEvent(workspace.on("editor-change", () => this.waitForPause()));
    workspace.onLayoutReady(follow);
    return Promise.resolve();
  }
  onClose() {
    this.stop();
    return Promise.resolve();
  }
  onResize() {
    this.follow();
  }
  /** Take the keyboard: on the first row, or if there is none yet, where the arrow keys will reach it. */
  focus() {
    this.follow();
    (this.links()[0] ?? this.contentEl).focus();
  }
  follow(delay = AFTER_OPENING) {
    if (!this.containerEl.isShown()) {
      this.stop();
      return;
    }
    const file = this.app.workspace.getActiveFile();
    if ((file?.path ?? null) !== this.path) {
      this.turnTo(file);
      delay = AFTER_OPENING;
    }
    if (file?.extension === "md" && this.isStale && !this.asking && this.timer === null) this.askIn(delay);
  }
  turnTo(file) {
    this.stop();
    this.path = file?.path ?? null;
    this.isStale = true;
    this.headerEl.setText(file?.extension === "md" ? file.basename : file?.name ?? "");
    if (!file) this.showStatus({ message: "Open a note to see what it is related to." });
    else if (file.extension !== "md") this.showStatus({ message: "This file is not a Markdown note." });
    else this.showStatus({ message: "Looking\u2026" });
  }
  waitForPause() {
    if (this.timer !== null && this.drawn) this.askIn(AFTER_EDITING);
  }
  askIn(delay) {
    if (this.timer !== null) window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.timer = null;
      void this.ask();
    }, delay);
  }
  /** End the run and the wait for one. What they would have brought is asked for again later. */
  stop() {
    if (this.timer !== null) window.clearTimeout(this.timer);
    this.timer = null;
    this.isStale ||= this.asking !== null;
    this.asking?.abort();
    this.asking = null;
  }
  async ask() {
    const note = this.app.vault.getFileByPath(this.path ?? "");
    if (!note || !this.containerEl.isShown()) return;
    this.asking = new AbortController();
    this.isStale = false;
    const { signal } = this.asking;
    const onStatus = (status) => {
      if (!signal.aborted && !this.drawn) this.showStatus(status);
    };
    try {
      const answer = await this.graphify.pane(note.path, { signal, onStatus });
      if (!signal.aborted) this.showAnswer(note, answer);
    } catch (error) {
      if (!signal.aborted) this.showFailure(statusOf(error));
    }
    if (signal.aborted) return;
    this.asking = null;
    this.follow(AFTER_EDITING);
  }
  showStatus(status) {
    this.keepFocusInside();
    this.drawn = "";
    this.answerEl.empty();
    drawStatus(this.statusEl, status);
  }
  showFailure(status) {
    this.showStatus(status);
    this.statusEl.createEl("button", { text: "Try again" }).addEventListener("click", () => {
      this.path = void 0;
      this.follow();
    });
  }
  /** Draw an answer, unless it is on show. The scroll position and the row with the focus stay. */
  showAnswer(note, answer) {
    const json = JSON.stringify(answer);
    if (json === this.drawn) return;
    const { scrollTop } = this.contentEl;
    const focused = this.links()[this.focusedRow()]?.dataset.key;
    this.keepFocusInside();
    this.drawn = json;
    this.statusEl.empty();
    drawAnswer(this.answerEl, answer, {
      open: (path, where) => void openNote(this.app, path, where),
      insert: (path) => insertLink(this.app, note, path),
      preview: (linktext, event, targetEl) => {
        const hover = { event, source: PANE, hoverParent: this, targetEl, linktext, sourcePath: note.path };
        this.app.workspace.trigger("hover-link", hover);
      }
    });
    this.contentEl.scrollTop = scrollTop;
    const again = this.links().find((link) => link.dataset.key === focused);
    again?.focus({ preventScroll: true });
  }
  /** Call before rows are removed, or the keyboard would be left with nothing. */
  keepFocusInside() {
    if (this.contentEl.matches(":focus-within")) this.contentEl.focus({ preventScroll: true });
  }
  onKey(event) {
    const links = this.links();
    const at = this.focusedRow();
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 };
    const next = moves[event.key];
    if (event.key === "Escape") focusNote(this.app);
    if (next === void 0) return;
    event.preventDefault();
    links[next]?.focus();
  }
  links() {
    return [...this.answerEl.querySelectorAll(`.${ROW_LINK}`)];
  }
  focusedRow() {
    return this.links().findIndex((link) => link.parentElement?.matches(":focus-within"));
  }
};

// src/path-dialogs.ts
var import_obsidian5 = require("obsidian");
var NotePicker = class extends import_obsidian5.FuzzySuggestModal {
  constructor(app, start, onPicked) {
    super(app);
    this.start = start;
    this.onPicked = onPicked;
    this.setPlaceholder(`Find the path from ${start.basename} to\u2026`);
  }
  start;
  onPicked;
  getItems() {
    return this.app.vault.getMarkdownFiles().filter((file) => file !== this.start);
  }
  getItemText(file) {
    return file.path.replace(/\.md$/, "");
  }
  onChooseItem(file) {
    this.onPicked(file);
  }
};
var PathDialog = class extends import_obsidian5.SuggestModal {
  constructor(app, connection) {
    super(app);
    this.connection = connection;
    const route = connection.path.map((node) => this.label(node)).join(" \u2013 ");
    this.resultContainerEl.before(createDiv({ cls: "graphify-path", text: route }));
    this.setPlaceholder("Choose a link to open it at its line");
  }
  connection;
  getSuggestions(query) {
    const wanted = query.trim().toLowerCase();
    const { steps } = this.connection;
    return steps.filter((step) => `${this.worded(step)} ${step.context}`.toLowerCase().includes(wanted));
  }
  renderSuggestion(step, row) {
    row.createDiv({ cls: "graphify-title", text: this.worded(step) });
    if (step.context) row.createDiv({ cls: "graphify-quote", text: step.context });
    row.createDiv({ cls: "graphify-place", text: step.source_file });
  }
  onChooseSuggestion(step, event) {
    void openNote(this.app, step.source_file, import_obsidian5.Keymap.isModEvent(event), step.line);
  }
  worded({ source, relation, target }) {
    return `${this.label(source)} ${relation.replaceAll("_", " ")} ${this.label(target)}`;
  }
  label(node) {
    return this.connection.labels[node] ?? node;
  }
};

// src/recall-dialog.ts
var import_obsidian6 = require("obsidian");
var AFTER_TYPING = 250;
var RecallDialog = class extends import_obsidian6.SuggestModal {
  constructor(app, graphify) {
    super(app);
    this.graphify = graphify;
    this.modalEl.addClass("graphify-recall");
    this.resultContainerEl.before(this.statusEl);
    this.setPlaceholder("Ask a question, or type a few words");
    this.setInstructions([
      { command: "\u2191\u2193", purpose: "to navigate" },
      { command: "\u21B5", purpose: "to open at the line" },
      { command: import_obsidian6.Platform.isMacOS ? "\u2318 \u21B5" : "ctrl \u21B5", purpose: "to open in a new tab" },
      { command: "esc", purpose: "to dismiss" }
    ]);
    this.scope.register(["Mod"], "Enter", (event) => {
      this.selectActiveSuggestion(event);
      return false;
    });
  }
  graphify;
  statusEl = createDiv({ cls: "graphify-status", attr: { role: "status" } });
  asking = new AbortController();
  latest = Promise.resolve([]);
  getSuggestions(query) {
    this.asking.abort();
    this.asking = new AbortController();
    this.latest = this.search(query.trim(), this.asking.signal);
    return this.latest;
  }
  renderSuggestion(hit, row) {
    const label = (node) => hit.labels[node] ?? node;
    const title = row.createDiv({ cls: "graphify-title", text: hit.title });
    if (hit.superseded_by) {
      title.createSpan({ cls: "graphify-superseded", text: `Superseded by ${label(hit.superseded_by)}` });
    }
    row.createDiv({ cls: "graphify-quote", text: hit.snippet });
    row.createDiv({ cls: "graphify-place", text: `${hit.path}, ${hit.location}` });
    if (hit.via.length > 1) {
      const route = [...hit.via.slice(0, -1).map(label), hit.title];
      row.createDiv({ cls: "graphify-route", text: `Via ${route.join(" \u2192 ")}` });
    }
  }
  onChooseSuggestion(hit, event) {
    void openNote(this.app, hit.path, import_obsidian6.Keymap.isModEvent(event), hit.line);
  }
  onClose() {
    super.onClose();
    this.latest = Promise.resolve([]);
    this.asking.abort();
  }
  /** A search that was overtaken gives the latest one's hits, so the order in which they end does not matter. */
  async search(query, signal) {
    const onStatus = (status) => {
      if (!signal.aborted) drawStatus(this.statusEl, status);
    };
    this.emptyStateText = "";
    this.statusEl.empty();
    if (!query) return [];
    onStatus({ message: "Looking\u2026" });
    await sleep(AFTER_TYPING);
    try {
      signal.throwIfAborted();
      const hits = await this.graphify.recall(query, { signal, onStatus });
      this.emptyStateText = "Nothing found.";
      this.statusEl.empty();
      if (hits[0]?.corrected_query) onStatus({ message: `Showing results for: ${hits[0].corrected_query}` });
      return hits;
    } catch (error) {
      onStatus(statusOf(error));
      return signal.aborted ? this.latest : [];
    }
  }
};

// src/commands.ts
var LONG_NOTICE = 1e4;
function addCommands(plugin, graphify) {
  const { app } = plugin;
  const withOpenNote = (action) => (checking) => {
    const note = app.workspace.getActiveFile();
    if (note?.extension !== "md") return false;
    if (!checking) action(note);
    return true;
  };
  plugin.addCommand({ id: "show-pane", name: "Show related notes", callback: () => showPane(app) });
  plugin.addCommand({ id: "recall", name: "Recall", callback: () => new RecallDialog(app, graphify).open() });
  plugin.addCommand({
    id: "remember-selection",
    name: "Remember the selection",
    editorCheckCallback: (checking, editor, { file }) => {
      const text = editor.getSelection();
      if (!file || !text.trim()) return false;
      if (!checking) void remember(app, graphify, file, text);
      return true;
    }
  });
  plugin.addCommand({
    id: "find-path",
    name: "Find the path to another note",
    checkCallback: withOpenNote((start) => {
      new NotePicker(app, start, (end) => void showPath(app, graphify, start, end)).open();
    })
  });
  plugin.addCommand({ id: "refresh-maps", name: "Refresh the maps", callback: () => refreshMaps(graphify) });
  plugin.addCommand({
    id: "open-in-explorer",
    name: "Open this note in the explorer",
    checkCallback: withOpenNote((note) => openInExplorer(app, graphify, note))
  });
}
async function showPane(app) {
  const leaf = await app.workspace.ensureSideLeaf(PANE, "right", { active: true });
  await app.workspace.revealLeaf(leaf);
  if (leaf.view instanceof Pane) leaf.view.focus();
}
function remember(app, graphify, note, text) {
  return withNotice("Remembering\u2026", async (onStatus) => {
    await saveOpenNotes(app);
    const memory = await graphify.remember(note.path, text, { onStatus });
    new import_obsidian7.Notice(described(memory).join("\n"), LONG_NOTICE);
  });
}
function described({ status, path, until, forbids, removed, conflicts }) {
  return [
    `${status === "created" ? "Remembered" : "Already known, and reinforced"}: ${nameOf(path)}`,
    until ? `It holds until ${until}.` : "",
    forbids.length ? `It forbids: ${forbids.join(", ")}` : "",
    removed.length ? `Left out: ${removed.join(", ")}` : "",
    conflicts.length ? `It may conflict with: ${conflicts.map(nameOf).join(", ")}` : ""
  ].filter(Boolean);
}
function showPath(app, graphify, start, end) {
  return withNotice("Looking for the path\u2026", async (onStatus) => {
    await saveOpenNotes(app);
    const connection = await graphify.path(start.path, end.path, { onStatus });
    if (connection.steps.length) new PathDialog(app, connection).open();
    else new import_obsidian7.Notice(`No path connects ${start.basename} and ${end.basename}.`);
  });
}
function refreshMaps(graphify) {
  return withNotice("Refreshing the maps\u2026", async (onStatus) => {
    const warnings = [];
    const { folder } = await graphify.maps({ onStatus, onWarning: (warning) => warnings.push(warning) });
    const more = warnings.length > 1 ? ` (and ${warnings.length - 1} more, which graphify build lists)` : "";
    const warned = warnings[0] ? `
Warning: ${warnings[0]}${more}` : "";
    new import_obsidian7.Notice(`Refreshed the maps in ${folder}.${warned}`, LONG_NOTICE);
  });
}
function openInExplorer(app, graphify, note) {
  return withNotice("Preparing the explorer\u2026", async (onStatus) => {
    await saveOpenNotes(app);
    const { url } = await graphify.explorer(note.path, { onStatus });
    window.open(url);
  });
}
async function saveOpenNotes(app) {
  for (const { view } of app.workspace.getLeavesOfType("markdown")) {
    if (view instanceof import_obsidian7.MarkdownView) await view.save();
  }
}

// src/answers.ts
var PROTOCOL = 1;

// src/program.ts
var import_promises = require("fs/promises");
var import_os = require("os");
var import_path = require("path");
var RECORD_VERSION = 1;
var NOT_INHERITED = { CLAUDECODE: null, PYTHONHOME: null };
async function findProgram(vault) {
  const home = process.env.SNAP_REAL_HOME ?? (0, import_os.homedir)();
  const file = (0, import_path.join)(home, ".local", "state", "graphify", "obsidian-plugin.json");
  const record = file.startsWith((0, import_path.join)(vault, import_path.sep)) ? null : await readRecord(file);
  if (typeof record?.version === "number" && record.version > RECORD_VERSION) throw pluginIsOlder();
  if (typeof record?.python !== "string" || !(0, import_path.isAbsolute)(record.python)) throw notSetUp();
  const variables = { ...process.env, ...NOT_INHERITED, ...record.variables };
  const kept = Object.entries(variables).filter((entry) => typeof entry[1] === "string");
  return { python: record.python, environment: Object.fromEntries(kept), folder: home };
}
async function readRecord(file) {
  try {
    return JSON.parse(await (0, import_promises.readFile)(file, "utf8"));
  } catch {
    return null;
  }
}

// src/run.ts
var import_child_process = require("child_process");
var WRONG_USAGE = 2;
var PROGRESS = /^.+: [\d,]+ of [\d,]+$/;
function run(program, words, options) {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    const child = (0, import_child_process.spawn)(program.python, ["-P", "-m", "graphify", ...words], {
      cwd: program.folder,
      env: program.environment,
      windowsHide: true
    });
    const interrupt = () => child.kill("SIGINT");
    options.signal?.addEventListener("abort", interrupt);
    let output = "";
    let messages = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => output += chunk);
    child.stderr.setEncoding("utf8").on("data", (chunk) => {
      messages += chunk;
      const last = linesOf(messages).at(-1) ?? "";
      if (PROGRESS.test(last)) options.onProgress?.(last);
    });
    child.stdin.on("error", () => void 0);
    child.stdin.end(options.input ?? "");
    child.on("error", () => reject(missing(program.python)));
    child.on("close", (code) => {
      options.signal?.removeEventListener("abort", interrupt);
      const lines = linesOf(messages);
      if (code !== 0) {
        reject(failure(program, code, lines));
        return;
      }
      for (const warning of startingWith("warning: ", lines)) options.onWarning?.(warning);
      resolve(output);
    });
  });
}
function failure(program, code, lines) {
  const last = lines.at(-1) ?? "";
  if (code === WRONG_USAGE) return programIsOlder();
  if (last.includes("No module named")) return missing(program.python);
  const cause = startingWith("error: ", lines).at(-1) ?? (last || "it was stopped");
  return new Problem(`Graphify: ${cause}`);
}
function linesOf(text) {
  return text.trim().split(/\r?\n/);
}
function startingWith(label, lines) {
  return lines.filter((line) => line.startsWith(label)).map((line) => line.slice(label.length));
}

// src/graphify.ts
var REQUEST = ["plugin", "request"];
var CHECK_HOLDS = 6e4;
var LONGEST_QUERY = 2e3;
var Graphify = class {
  /** `vault` is the vault's folder on disk. */
  constructor(vault) {
    this.vault = vault;
  }
  vault;
  unloading = new AbortController();
  waiting = /* @__PURE__ */ new Set();
  preparing = null;
  indexing = null;
  checkedAt = 0;
  pane(note, options) {
    return this.ask([...REQUEST, "pane"], [note], options);
  }
  async recall(query, options) {
    const answer = await this.ask(["recall"], [query.slice(0, LONGEST_QUERY)], options);
    return answer.hits;
  }
  path(start, end, options) {
    return this.ask(["path"], [start, end], options);
  }
  remember(note, text, options) {
    return this.ask([...REQUEST, "remember"], [note], { ...options, input: text });
  }
  maps(options) {
    return this.ask([...REQUEST, "maps"], [], options);
  }
  explorer(note, options) {
    return this.ask([...REQUEST, "explorer"], [note], options);
  }
  /** End the work that no view owns. What writes to the vault is left to finish. */
  unload() {
    this.unloading.abort();
  }
  async ask(command, texts, options) {
    await this.untilReady(options);
    const onProgress = (message) => options.onStatus?.({ message });
    try {
      return await this.run(command, texts, { ...options, onProgress });
    } catch (error) {
      if (!options.signal?.aborted) this.checkedAt = 0;
      throw error;
    }
  }
  /** All who ask share one preparation, and none can end it: a first index would start over at each note. */
  async untilReady(options) {
    if (Date.now() - this.checkedAt < CHECK_HOLDS) return;
    this.preparing ??= this.prepare().finally(() => {
      this.preparing = null;
      this.indexing = null;
      this.waiting.clear();
    });
    this.waiting.add(options);
    if (this.indexing) options.onStatus?.(this.indexing);
    await this.preparing;
  }
  async prepare() {
    const { signal } = this.unloading;
    const { protocol, indexed } = await this.run([...REQUEST, "status"], [], { signal });
    if (protocol !== PROTOCOL) throw protocol < PROTOCOL ? programIsOlder() : pluginIsOlder();
    if (!indexed) {
      this.showIndexing("");
      await this.run([...REQUEST, "index"], [], { signal, onProgress: (line) => this.showIndexing(line) });
    }
    this.checkedAt = Date.now();
  }
  showIndexing(progress) {
    this.indexing = firstIndex(progress);
    for (const { signal, onStatus } of this.waiting) {
      if (!signal?.aborted) onStatus?.(this.indexing);
    }
  }
  /** `texts` come from the user, so they stand after `--`, where nothing is an option. */
  async run(command, texts, options) {
    const words = [...command, `--vault=${this.vault}`, "--json", "--", ...texts];
    const output = await run(await findProgram(this.vault), words, options);
    options.signal?.throwIfAborted();
    return JSON.parse(output);
  }
};

// src/main.ts
var GraphifyPlugin = class extends import_obsidian8.Plugin {
  onload() {
    const { adapter } = this.app.vault;
    if (!(adapter instanceof import_obsidian8.FileSystemAdapter)) return;
    const graphify = new Graphify(adapter.getBasePath());
    this.register(() => graphify.unload());
    this.registerView(PANE, (leaf) => new Pane(leaf, graphify));
    this.registerHoverLinkSource(PANE, { display: "Graphify", defaultMod: false });
    this.addRibbonIcon(ICON, "Show related notes", () => showPane(this.app));
    addCommands(this, graphify);
  }
  onUserEnable() {
    void showPane(this.app);
  }
};
