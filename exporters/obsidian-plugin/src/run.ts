// One run of the command: with an argument list, and no shell.

import { spawn } from "child_process";
import type { Program } from "./program";
import { missing, Problem, programIsOlder } from "./status";

const WRONG_USAGE = 2; // the exit code of a graphify that does not know the command
const PROGRESS = /^.+: [\d,]+ of [\d,]+$/;

export interface RunOptions {
  input?: string;
  signal?: AbortSignal; // ends the process
  onProgress?: (line: string) => void;
  onWarning?: (warning: string) => void;
}

/** Run graphify, and return what it prints. */
export function run(program: Program, words: string[], options: RunOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    options.signal?.throwIfAborted();
    // With -P, Python imports nothing from the folder that it runs in.
    const child = spawn(program.python, ["-P", "-m", "graphify", ...words], {
      cwd: program.folder,
      env: program.environment,
      windowsHide: true,
    });
    // An interrupt lets graphify close its index and end its workers.
    const interrupt = () => child.kill("SIGINT");
    options.signal?.addEventListener("abort", interrupt);

    let output = "";
    let messages = "";
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => (output += chunk));
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      messages += chunk;
      const last = linesOf(messages).at(-1) ?? "";
      if (PROGRESS.test(last)) options.onProgress?.(last);
    });
    child.stdin.on("error", () => undefined); // it ended without reading; its exit code says why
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

function failure(program: Program, code: number | null, lines: string[]): Problem {
  const last = lines.at(-1) ?? "";
  if (code === WRONG_USAGE) return programIsOlder();
  if (last.includes("No module named")) return missing(program.python);
  const cause = startingWith("error: ", lines).at(-1) ?? (last || "it was stopped");
  return new Problem(`Graphify: ${cause}`);
}

function linesOf(text: string): string[] {
  return text.trim().split(/\r?\n/);
}

function startingWith(label: string, lines: string[]): string[] {
  return lines.filter((line) => line.startsWith(label)).map((line) => line.slice(label.length));
}
