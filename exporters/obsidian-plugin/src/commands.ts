// The commands in Obsidian's palette. None has a hotkey until the user gives it one.

import { type App, MarkdownView, Notice, type Plugin, type TFile } from "obsidian";
import type { Remembered } from "./answers";
import type { Graphify } from "./graphify";
import { nameOf } from "./notes";
import { Pane, PANE } from "./pane";
import { NotePicker, PathDialog } from "./path-dialogs";
import { RecallDialog } from "./recall-dialog";
import { withNotice } from "./status";

const LONG_NOTICE = 10_000; // milliseconds

export function addCommands(plugin: Plugin, graphify: Graphify): void {
  const { app } = plugin;
  const withOpenNote = (action: (note: TFile) => unknown) => (checking: boolean) => {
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
    },
  });
  plugin.addCommand({
    id: "find-path",
    name: "Find the path to another note",
    checkCallback: withOpenNote((start) => {
      new NotePicker(app, start, (end) => void showPath(app, graphify, start, end)).open();
    }),
  });
  plugin.addCommand({ id: "refresh-maps", name: "Refresh the maps", callback: () => refreshMaps(graphify) });
  plugin.addCommand({
    id: "open-in-explorer",
    name: "Open this note in the explorer",
    checkCallback: withOpenNote((note) => openInExplorer(app, graphify, note)),
  });
}

export async function showPane(app: App): Promise<void> {
  const leaf = await app.workspace.ensureSideLeaf(PANE, "right", { active: true });
  await app.workspace.revealLeaf(leaf); // it also loads a view that was deferred
  if (leaf.view instanceof Pane) leaf.view.focus();
}

function remember(app: App, graphify: Graphify, note: TFile, text: string): Promise<void> {
  return withNotice("Remembering…", async (onStatus) => {
    await saveOpenNotes(app);
    const memory = await graphify.remember(note.path, text, { onStatus });
    new Notice(described(memory).join("\n"), LONG_NOTICE);
  });
}

function described({ status, path, until, forbids, removed, conflicts }: Remembered): string[] {
  return [
    `${status === "created" ? "Remembered" : "Already known, and reinforced"}: ${nameOf(path)}`,
    until ? `It holds until ${until}.` : "",
    forbids.length ? `It forbids: ${forbids.join(", ")}` : "",
    removed.length ? `Left out: ${removed.join(", ")}` : "",
    conflicts.length ? `It may conflict with: ${conflicts.map(nameOf).join(", ")}` : "",
  ].filter(Boolean);
}

function showPath(app: App, graphify: Graphify, start: TFile, end: TFile): Promise<void> {
  return withNotice("Looking for the path…", async (onStatus) => {
    await saveOpenNotes(app);
    const connection = await graphify.path(start.path, end.path, { onStatus });
    if (connection.steps.length) new PathDialog(app, connection).open();
    else new Notice(`No path connects ${start.basename} and ${end.basename}.`);
  });
}

function refreshMaps(graphify: Graphify): Promise<void> {
  return withNotice("Refreshing the maps…", async (onStatus) => {
    const warnings: string[] = [];
    const { folder } = await graphify.maps({ onStatus, onWarning: (warning) => warnings.push(warning) });
    const more = warnings.length > 1 ? ` (and ${warnings.length - 1} more, which graphify build lists)` : "";
    const warned = warnings[0] ? `\nWarning: ${warnings[0]}${more}` : "";
    new Notice(`Refreshed the maps in ${folder}.${warned}`, LONG_NOTICE);
  });
}

function openInExplorer(app: App, graphify: Graphify, note: TFile): Promise<void> {
  return withNotice("Preparing the explorer…", async (onStatus) => {
    await saveOpenNotes(app);
    const { url } = await graphify.explorer(note.path, { onStatus });
    window.open(url);
  });
}

/** Obsidian saves a moment after the last key, and graphify reads the disk. */
async function saveOpenNotes(app: App): Promise<void> {
  for (const { view } of app.workspace.getLeavesOfType("markdown")) {
    if (view instanceof MarkdownView) await view.save();
  }
}
