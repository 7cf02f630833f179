// Open a note, and put a link into one.

import { type App, type Editor, getFrontMatterInfo, MarkdownView, Notice, type PaneType, type TFile } from "obsidian";

/** Open a file of the vault. `place` is a line from 1, or in a PDF a page. */
export async function openNote(app: App, path: string, where: PaneType | boolean, place?: number): Promise<void> {
  const file = fileAt(app, path);
  if (!file) return;
  const leaf = app.workspace.getLeaf(where);
  if (place && file.extension === "md") {
    const position = { line: place - 1, ch: 0 };
    await leaf.openFile(file, { active: true, eState: { line: position.line } }); // the reading view goes by this
    if (leaf.view instanceof MarkdownView && leaf.view.getMode() === "source") {
      leaf.view.editor.setCursor(position);
      leaf.view.editor.scrollIntoView({ from: position, to: position }, true);
    }
  } else {
    const eState = place && file.extension === "pdf" ? { subpath: `#page=${place}` } : {};
    await leaf.openFile(file, { active: true, eState });
  }
}

/** Insert a link to `path` through the editor of `note`, so that it can be undone there. */
export function insertLink(app: App, note: TFile, path: string): void {
  const target = fileAt(app, path);
  if (!target) return;
  const views = viewsOf(app, note);
  const view = views.find((one) => one.getMode() === "source");
  if (!view) {
    new Notice(views.length ? "Switch this note to editing view to insert a link." : "Open the note to insert a link.");
    return;
  }
  insertAtCursor(view.editor, app.fileManager.generateMarkdownLink(target, note.path));
  app.workspace.setActiveLeaf(view.leaf, { focus: true });
}

/** Give the keyboard back to the note. */
export function focusNote(app: App): void {
  const leaf = app.workspace.getMostRecentLeaf();
  if (leaf) app.workspace.setActiveLeaf(leaf, { focus: true });
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.md$/, "");
}

function fileAt(app: App, path: string): TFile | null {
  const file = app.vault.getFileByPath(path);
  if (!file) new Notice(`${path} is not a file in this vault.`);
  return file;
}

/** The views that show a note, the one last used first. The active view will not do: that may be the pane. */
function viewsOf(app: App, note: TFile): MarkdownView[] {
  const leaves = [app.workspace.getMostRecentLeaf(), ...app.workspace.getLeavesOfType("markdown")];
  return leaves.flatMap((leaf) => (leaf?.view instanceof MarkdownView && leaf.view.file === note ? [leaf.view] : []));
}

/** What must follow the text for a new paragraph to start. */
function breakAfter(text: string): string {
  if (text === "" || text.endsWith("\n\n")) return "";
  return text.endsWith("\n") ? "\n" : "\n\n";
}

/** Nothing is replaced, not even a selection. */
function insertAtCursor(editor: Editor, link: string): void {
  const text = editor.getValue();
  let offset = editor.posToOffset(editor.getCursor("to"));
  let inserted: string;
  // In a note that was just opened the cursor is at the top, where a link would break the properties or the heading.
  if (offset <= getFrontMatterInfo(text).contentStart) {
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
