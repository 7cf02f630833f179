// What the plugin can ask graphify. Before it asks, it makes sure that the two fit and that there is an index.

import type { Connection, Hit, PaneAnswer, Readiness, Remembered } from "./answers";
import { PROTOCOL } from "./answers";
import { findProgram } from "./program";
import { run, type RunOptions } from "./run";
import { firstIndex, type OnStatus, pluginIsOlder, programIsOlder, type Status } from "./status";

const REQUEST = ["plugin", "request"];
const CHECK_HOLDS = 60_000; // milliseconds; graphify may be upgraded while Obsidian runs
const LONGEST_QUERY = 2000; // characters, which any system takes as an argument

export interface AskOptions extends Omit<RunOptions, "onProgress"> {
  onStatus?: OnStatus;
}

export class Graphify {
  private readonly unloading = new AbortController();
  private readonly waiting = new Set<AskOptions>();
  private preparing: Promise<void> | null = null;
  private indexing: Status | null = null;
  private checkedAt = 0;

  /** `vault` is the vault's folder on disk. */
  constructor(private readonly vault: string) {}

  pane(note: string, options: AskOptions): Promise<PaneAnswer> {
    return this.ask([...REQUEST, "pane"], [note], options);
  }

  async recall(query: string, options: AskOptions): Promise<Hit[]> {
    const answer = await this.ask<{ hits: Hit[] }>(["recall"], [query.slice(0, LONGEST_QUERY)], options);
    return answer.hits;
  }

  path(start: string, end: string, options: AskOptions): Promise<Connection> {
    return this.ask(["path"], [start, end], options);
  }

  remember(note: string, text: string, options: AskOptions): Promise<Remembered> {
    return this.ask([...REQUEST, "remember"], [note], { ...options, input: text });
  }

  maps(options: AskOptions): Promise<{ folder: string }> {
    return this.ask([...REQUEST, "maps"], [], options);
  }

  explorer(note: string, options: AskOptions): Promise<{ url: string }> {
    return this.ask([...REQUEST, "explorer"], [note], options);
  }

  /** End the work that no view owns. What writes to the vault is left to finish. */
  unload(): void {
    this.unloading.abort();
  }

  private async ask<T>(command: string[], texts: string[], options: AskOptions): Promise<T> {
    await this.untilReady(options);
    const onProgress = (message: string) => options.onStatus?.({ message });
    try {
      return await this.run<T>(command, texts, { ...options, onProgress });
    } catch (error) {
      if (!options.signal?.aborted) this.checkedAt = 0;
      throw error;
    }
  }

  /** All who ask share one preparation, and none can end it: a first index would start over at each note. */
  private async untilReady(options: AskOptions): Promise<void> {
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

  private async prepare(): Promise<void> {
    const { signal } = this.unloading;
    const { protocol, indexed } = await this.run<Readiness>([...REQUEST, "status"], [], { signal });
    if (protocol !== PROTOCOL) throw protocol < PROTOCOL ? programIsOlder() : pluginIsOlder();
    if (!indexed) {
      this.showIndexing("");
      await this.run([...REQUEST, "index"], [], { signal, onProgress: (line) => this.showIndexing(line) });
    }
    this.checkedAt = Date.now();
  }

  private showIndexing(progress: string): void {
    this.indexing = firstIndex(progress);
    for (const { signal, onStatus } of this.waiting) {
      if (!signal?.aborted) onStatus?.(this.indexing);
    }
  }

  /** `texts` come from the user, so they stand after `--`, where nothing is an option. */
  private async run<T>(command: string[], texts: string[], options: RunOptions): Promise<T> {
    const words = [...command, `--vault=${this.vault}`, "--json", "--", ...texts];
    const output = await run(await findProgram(this.vault), words, options);
    options.signal?.throwIfAborted();
    return JSON.parse(output) as T;
  }
}
