// A workspace with one tab and a right sidebar, which loads a plugin as Obsidian does. Tests steer it through `host`.

import * as obsidian from "./api.js";
import { held, isBusy, nodeModules, processes } from "./node.js";

const [main, sidebar] = document.querySelectorAll("main, aside");
const timers = new Set();

class Vault extends obsidian.Events {
  files = new Map();

  constructor(folder, paths) {
    super();
    this.adapter = new obsidian.FileSystemAdapter(folder);
    for (const path of paths) {
      const [name, basename, extension] = path.match(/([^/]*)\.(\w+)$/);
      this.files.set(path, { path, name, basename, extension });
    }
  }

  getFileByPath(path) { return this.files.get(path) ?? null; }
  getMarkdownFiles() { return [...this.files.values()].filter((file) => file.extension === "md"); }
  read(file) { return window.machine("read", `${this.adapter.getBasePath()}/${file.path}`); }

  async modify(file, text) {
    await window.machine("write", `${this.adapter.getBasePath()}/${file.path}`, text);
    this.trigger("modify", file);
  }
}

class Workspace extends obsidian.Events {
  file = null;
  side = null;
  opened = []; // each path, and whether a new tab was asked for

  constructor(app) {
    super();
    this.app = app;
    this.tab = { app, view: null, openFile: (file) => this.#open(file) };
  }

  onLayoutReady(callback) { callback(); }
  getActiveFile() { return this.file; }
  getMostRecentLeaf() { return this.tab; }
  getLeavesOfType(type) { return type === "markdown" && this.file?.extension === "md" ? [this.tab] : []; }

  getLeaf(where) {
    this.where = where;
    return this.tab;
  }

  setActiveLeaf(leaf, { focus }) {
    if (focus) leaf.view.editor?.area.focus();
    this.trigger("active-leaf-change", leaf);
  }

  async ensureSideLeaf(type) {
    if (!this.side) {
      this.side = { app: this.app };
      this.side.view = this.app.views.get(type)(this.side);
      await this.side.view.onOpen();
      sidebar.append(this.side.view.containerEl);
    }
    return this.side;
  }

  async revealLeaf() { this.showSidebar(true); }

  showSidebar(isShown) {
    sidebar.hidden = !isShown;
    this.trigger("resize");
  }

  async #open(file) {
    const text = await this.app.vault.read(file);
    const View = file.extension === "md" ? obsidian.MarkdownView : obsidian.ItemView;
    this.tab.view = new View(this.tab, file, text);
    this.file = file;
    this.opened.push([file.path, this.where]);
    main.replaceChildren(this.tab.view.containerEl);
    this.setActiveLeaf(this.tab, { focus: true });
    this.trigger("file-open", file);
  }
}

/** Keep count of the plugin's timers, so that a test can tell that nothing more will happen. */
function countTimers() {
  const { setTimeout, clearTimeout } = window;
  window.setTimeout = (callback, delay) => {
    const timer = setTimeout(() => timers.delete(timer) && callback(), delay);
    timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => timers.delete(timer) && clearTimeout(timer);
}

/** Return whether the palette offers the command. */
function runCommand(app, name) {
  const { callback, checkCallback, editorCheckCallback } = app.commands.get(name);
  const { view } = app.workspace.tab;
  const check = checkCallback ?? ((checking) => editorCheckCallback(checking, view.editor, view));
  if (!callback && !check(true)) return false;
  (callback ?? check)(false);
  return true;
}

window.start = ({ folder, paths, home, environment, source }) => {
  const app = { views: new Map(), commands: new Map(), hoverSources: new Set(), vault: new Vault(folder, paths) };
  app.workspace = new Workspace(app);
  app.fileManager = { generateMarkdownLink: (file) => `[[${file.basename}]]` };
  app.workspace.on("hover-link", ({ source, linktext, targetEl, hoverParent }) => {
    const isValid = app.hoverSources.has(source) && targetEl.isConnected && "hoverPopover" in hoverParent;
    window.host.previewed = isValid ? linktext : null;
  });
  window.open = (url) => { window.host.url = url; };
  countTimers();

  const modules = { obsidian, ...nodeModules(home) };
  const module = {};
  new Function("module", "require", "process", source)(module, (name) => modules[name], { env: environment });
  const plugin = new module.exports.default(app);
  plugin.onload();
  window.host = {
    app,
    plugin,
    held,
    processes,
    open: (path) => app.workspace.getLeaf(false).openFile(app.vault.getFileByPath(path)),
    command: (name) => runCommand(app, name),
    isIdle: () => !timers.size && !isBusy(),
  };
};
