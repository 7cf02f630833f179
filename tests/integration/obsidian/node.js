// The few calls of Node's that the plugin makes. `machine` is the test, which has the real files and processes.

import { Events } from "./api.js";

const POLL = 15; // milliseconds
const later = window.setTimeout.bind(window); // the host counts only the plugin's timers

export const processes = [];
export const held = new Set(); // no answer is delivered from a process that has one of these words
let reading = 0;

class Stream extends Events {
  setEncoding() { return this; }
}

class Child extends Events {
  stdout = new Stream();
  stderr = new Stream();
  stdin = { on() {}, end: (input) => { this.started = this.#start(input); } };
  hasExited = false;
  isClosed = false;
  signal = null;

  constructor(program, words, options) {
    super();
    Object.assign(this, { program, words, options });
  }

  kill(signal) {
    this.signal = signal;
    this.started.then(() => window.machine("kill", this.id, signal));
  }

  async #start(input) {
    this.id = await window.machine("spawn", this.program, this.words, this.options, input);
    if (this.id !== null) {
      this.#watch();
      return;
    }
    this.isClosed = true;
    this.trigger("error", new Error("ENOENT"));
    this.trigger("close", -2);
  }

  async #watch() {
    const result = await window.machine("result", this.id);
    this.hasExited = result !== null;
    if (!result || this.words.some((word) => held.has(word))) {
      later(() => this.#watch(), POLL);
      return;
    }
    this.stdout.trigger("data", result.out);
    this.stderr.trigger("data", result.err);
    this.isClosed = true;
    this.trigger("close", result.code);
  }
}

async function readFile(file) {
  reading += 1;
  const text = await window.machine("read", file);
  reading -= 1;
  return text ?? Promise.reject(new Error("ENOENT"));
}

export const isBusy = () => reading > 0 || processes.some((child) => !child.isClosed);

export function nodeModules(home) {
  return {
    child_process: {
      spawn(...given) {
        processes.push(new Child(...given));
        return processes.at(-1);
      },
    },
    "fs/promises": { readFile },
    os: { homedir: () => home },
    path: {
      sep: "/",
      isAbsolute: (path) => path.startsWith("/"),
      join: (...parts) => parts.join("/").replace(/\/+/g, "/"),
    },
  };
}
