// Choose another note, and see the links that lead to it.

import { type App, FuzzySuggestModal, Keymap, SuggestModal, type TFile } from "obsidian";
import type { Connection, Step } from "./answers";
import { openNote } from "./notes";

export class NotePicker extends FuzzySuggestModal<TFile> {
  constructor(
    app: App,
    private readonly start: TFile,
    private readonly onPicked: (end: TFile) => void,
  ) {
    super(app);
    this.setPlaceholder(`Find the path from ${start.basename} to…`);
  }

  override getItems(): TFile[] {
    return this.app.vault.getMarkdownFiles().filter((file) => file !== this.start);
  }

  override getItemText(file: TFile): string {
    return file.path.replace(/\.md$/, "");
  }

  override onChooseItem(file: TFile): void {
    this.onPicked(file);
  }
}

/** A row for each link on the path. Choosing one opens the sentence that makes it. */
export class PathDialog extends SuggestModal<Step> {
  constructor(
    app: App,
    private readonly connection: Connection,
  ) {
    super(app);
    const route = connection.path.map((node) => this.label(node)).join(" – ");
    this.resultContainerEl.before(createDiv({ cls: "graphify-path", text: route }));
    this.setPlaceholder("Choose a link to open it at its line");
  }

  override getSuggestions(query: string): Step[] {
    const wanted = query.trim().toLowerCase();
    const { steps } = this.connection;
    return steps.filter((step) => `${this.worded(step)} ${step.context}`.toLowerCase().includes(wanted));
  }

  override renderSuggestion(step: Step, row: HTMLElement): void {
    row.createDiv({ cls: "graphify-title", text: this.worded(step) });
    if (step.context) row.createDiv({ cls: "graphify-quote", text: step.context });
    row.createDiv({ cls: "graphify-place", text: step.source_file });
  }

  override onChooseSuggestion(step: Step, event: MouseEvent | KeyboardEvent): void {
    void openNote(this.app, step.source_file, Keymap.isModEvent(event), step.line);
  }

  private worded({ source, relation, target }: Step): string {
    return `${this.label(source)} ${relation.replaceAll("_", " ")} ${this.label(target)}`;
  }

  private label(node: string): string {
    return this.connection.labels[node] ?? node;
  }
}
