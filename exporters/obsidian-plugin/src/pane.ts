// The side pane. It follows the open note, and asks only while it can be seen.

import { type HoverParent, type HoverPopover, ItemView, type TFile, type WorkspaceLeaf } from "obsidian";
import type { PaneAnswer } from "./answers";
import type { Graphify } from "./graphify";
import { focusNote, insertLink, openNote } from "./notes";
import { drawAnswer, ROW_LINK } from "./pane-content";
import { drawStatus, type Status, statusOf } from "./status";

export const PANE = "graphify-pane";
export const ICON = "waypoints";
// Milliseconds of quiet before graphify is asked.
const AFTER_OPENING = 150;
const AFTER_EDITING = 1000;

export class Pane extends ItemView implements HoverParent {
  hoverPopover: HoverPopover | null = null;
  override navigation = false;

  private readonly headerEl = createDiv("graphify-note");
  private readonly statusEl = createDiv({ cls: "graphify-status", attr: { role: "status" } });
  private readonly answerEl = createDiv();
  private path: string | null | undefined; // of the file that the pane is about; undefined before the first look
  private drawn = ""; // the answer on show, as JSON
  private isStale = false;
  private timer: number | null = null;
  private asking: AbortController | null = null;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly graphify: Graphify,
  ) {
    super(leaf);
  }

  override getViewType(): string {
    return PANE;
  }

  override getDisplayText(): string {
    return "Graphify";
  }

  override getIcon(): string {
    return ICON;
  }

  override onOpen(): Promise<void> {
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

    // Any note may have become a related one, or private.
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

  override onClose(): Promise<void> {
    this.stop();
    return Promise.resolve();
  }

  override onResize(): void {
    this.follow();
  }

  /** Take the keyboard: on the first row, or if there is none yet, where the arrow keys will reach it. */
  focus(): void {
    this.follow();
    (this.links()[0] ?? this.contentEl).focus();
  }

  private follow(delay = AFTER_OPENING): void {
    if (!this.containerEl.isShown()) {
      this.stop();
      return;
    }
    const file = this.app.workspace.getActiveFile();
    if ((file?.path ?? null) !== this.path) {
      this.turnTo(file);
      delay = AFTER_OPENING;
    }
    // A run for this note is left to finish, or in a large vault each save would end the one before.
    if (file?.extension === "md" && this.isStale && !this.asking && this.timer === null) this.askIn(delay);
  }

  private turnTo(file: TFile | null): void {
    this.stop();
    this.path = file?.path ?? null;
    this.isStale = true;
    this.headerEl.setText(file?.extension === "md" ? file.basename : (file?.name ?? ""));
    if (!file) this.showStatus({ message: "Open a note to see what it is related to." });
    else if (file.extension !== "md") this.showStatus({ message: "This file is not a Markdown note." });
    else this.showStatus({ message: "Looking…" });
  }

  private waitForPause(): void {
    if (this.timer !== null && this.drawn) this.askIn(AFTER_EDITING);
  }

  private askIn(delay: number): void {
    if (this.timer !== null) window.clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.timer = null;
      void this.ask();
    }, delay);
  }

  /** End the run and the wait for one. What they would have brought is asked for again later. */
  private stop(): void {
    if (this.timer !== null) window.clearTimeout(this.timer);
    this.timer = null;
    this.isStale ||= this.asking !== null;
    this.asking?.abort();
    this.asking = null;
  }

  private async ask(): Promise<void> {
    const note = this.app.vault.getFileByPath(this.path ?? "");
    if (!note || !this.containerEl.isShown()) return;
    this.asking = new AbortController();
    this.isStale = false;
    const { signal } = this.asking;
    const onStatus = (status: Status) => {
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

  private showStatus(status: Status): void {
    this.keepFocusInside();
    this.drawn = "";
    this.answerEl.empty();
    drawStatus(this.statusEl, status);
  }

  private showFailure(status: Status): void {
    this.showStatus(status);
    this.statusEl.createEl("button", { text: "Try again" }).addEventListener("click", () => {
      this.path = undefined;
      this.follow();
    });
  }

  /** Draw an answer, unless it is on show. The scroll position and the row with the focus stay. */
  private showAnswer(note: TFile, answer: PaneAnswer): void {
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
      },
    });
    this.contentEl.scrollTop = scrollTop;
    const again = this.links().find((link) => link.dataset.key === focused);
    again?.focus({ preventScroll: true });
  }

  /** Call before rows are removed, or the keyboard would be left with nothing. */
  private keepFocusInside(): void {
    if (this.contentEl.matches(":focus-within")) this.contentEl.focus({ preventScroll: true });
  }

  private onKey(event: KeyboardEvent): void {
    const links = this.links();
    const at = this.focusedRow();
    const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 };
    const next = moves[event.key];
    if (event.key === "Escape") focusNote(this.app);
    if (next === undefined) return;
    event.preventDefault();
    links[next]?.focus();
  }

  private links(): HTMLElement[] {
    return [...this.answerEl.querySelectorAll<HTMLElement>(`.${ROW_LINK}`)];
  }

  private focusedRow(): number {
    return this.links().findIndex((link) => link.parentElement?.matches(":focus-within"));
  }
}
