// What the user is told in place of an answer: that work is going on, or what is wrong and what to do.

import { Notice } from "obsidian";

const INSTALL = "graphify plugin install";
const IN_TERMINAL = "In a terminal, go to this vault's folder and run:";
const PROBLEM_SHOWN = 15_000; // milliseconds

export interface Status {
  message: string;
  advice?: string;
  command?: string;
}

export type OnStatus = (status: Status) => void;

/** A failure that is put in words for the user. */
export class Problem extends Error implements Status {
  constructor(
    message: string,
    readonly advice?: string,
    readonly command?: string,
  ) {
    super(message);
  }
}

export function notSetUp(): Problem {
  return new Problem("Graphify is not set up on this computer.", `Install it if need be. ${IN_TERMINAL}`, INSTALL);
}

export function missing(python: string): Problem {
  const message = `Graphify cannot be started with ${python}.`;
  if (process.env.FLATPAK_ID) {
    const advice = "As a Flatpak, Obsidian sees only a Python in your home folder. Install graphify with one.";
    return new Problem(message, `${advice} ${IN_TERMINAL}`, INSTALL);
  }
  return new Problem(message, `It may have been moved or uninstalled. Install it again. ${IN_TERMINAL}`, INSTALL);
}

export function programIsOlder(): Problem {
  return new Problem("Graphify on this computer is older than this plugin.", `Upgrade it. ${IN_TERMINAL}`, INSTALL);
}

export function pluginIsOlder(): Problem {
  const advice = "Run this in a terminal, in this vault's folder, and then restart Obsidian:";
  return new Problem("This plugin is older than graphify on this computer.", advice, INSTALL);
}

export function firstIndex(progress: string): Status {
  return { message: "Building the first index…", advice: progress || "This happens once, and you can keep writing." };
}

export function statusOf(error: unknown): Status {
  return error instanceof Problem ? error : { message: `Graphify failed: ${String(error)}` };
}

/** Replace what the element holds with a status. */
export function drawStatus(parent: HTMLElement | DocumentFragment, { message, advice, command }: Status): void {
  parent.empty();
  parent.createDiv({ cls: "graphify-message", text: message });
  if (advice) parent.createDiv({ cls: "graphify-advice", text: advice });
  if (command) parent.createEl("code", { cls: "graphify-command", text: command });
}

/** Do some work with a notice that says how far it is. If it fails, the user is told why. */
export async function withNotice(doing: string, work: (onStatus: OnStatus) => Promise<void>): Promise<void> {
  const asFragment = (status: Status) => createFragment((fragment) => drawStatus(fragment, status));
  const notice = new Notice(doing, 0);
  try {
    await work((status) => notice.setMessage(asFragment(status)));
  } catch (error) {
    new Notice(asFragment(statusOf(error)), PROBLEM_SHOWN);
  } finally {
    notice.hide();
  }
}
