// The recall dialog: a question, and the notes that bear on it with their quotes and routes.

import { type App, Keymap, Platform, SuggestModal } from "obsidian";
import type { Hit } from "./answers";
import type { Graphify } from "./graphify";
import { openNote } from "./notes";
import { drawStatus, type Status, statusOf } from "./status";

const AFTER_TYPING = 250; // milliseconds

export class RecallDialog extends SuggestModal<Hit> {
  private readonly statusEl = createDiv({ cls: "graphify-status", attr: { role: "status" } });
  private asking = new AbortController();
  private latest: Promise<Hit[]> = Promise.resolve([]);

  constructor(
    app: App,
    private readonly graphify: Graphify,
  ) {
    super(app);
    this.modalEl.addClass("graphify-recall");
    this.resultContainerEl.before(this.statusEl);
    this.setPlaceholder("Ask a question, or type a few words");
    this.setInstructions([
      { command: "↑↓", purpose: "to navigate" },
      { command: "↵", purpose: "to open at the line" },
      { command: Platform.isMacOS ? "⌘ ↵" : "ctrl ↵", purpose: "to open in a new tab" },
      { command: "esc", purpose: "to dismiss" },
    ]);
    this.scope.register(["Mod"], "Enter", (event) => {
      this.selectActiveSuggestion(event);
      return false;
    });
  }

  override getSuggestions(query: string): Promise<Hit[]> {
    this.asking.abort();
    this.asking = new AbortController();
    this.latest = this.search(query.trim(), this.asking.signal);
    return this.latest;
  }

  override renderSuggestion(hit: Hit, row: HTMLElement): void {
    const label = (node: string) => hit.labels[node] ?? node;
    const title = row.createDiv({ cls: "graphify-title", text: hit.title });
    if (hit.superseded_by) {
      title.createSpan({ cls: "graphify-superseded", text: `Superseded by ${label(hit.superseded_by)}` });
    }
    row.createDiv({ cls: "graphify-quote", text: hit.snippet });
    row.createDiv({ cls: "graphify-place", text: `${hit.path}, ${hit.location}` });
    if (hit.via.length > 1) {
      const route = [...hit.via.slice(0, -1).map(label), hit.title];
      row.createDiv({ cls: "graphify-route", text: `Via ${route.join(" → ")}` });
    }
  }

  override onChooseSuggestion(hit: Hit, event: MouseEvent | KeyboardEvent): void {
    void openNote(this.app, hit.path, Keymap.isModEvent(event), hit.line);
  }

  override onClose(): void {
    super.onClose();
    this.latest = Promise.resolve([]);
    this.asking.abort();
  }

  /** A search that was overtaken gives the latest one's hits, so the order in which they end does not matter. */
  private async search(query: string, signal: AbortSignal): Promise<Hit[]> {
    const onStatus = (status: Status) => {
      if (!signal.aborted) drawStatus(this.statusEl, status);
    };
    this.emptyStateText = "";
    this.statusEl.empty();
    if (!query) return [];
    onStatus({ message: "Looking…" });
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
}
