// Where graphify is. Only the record that `graphify plugin install` leaves in the home folder can say so.

import { readFile } from "fs/promises";
import { homedir } from "os";
import { isAbsolute, join, sep } from "path";
import { notSetUp, pluginIsOlder } from "./status";

const RECORD_VERSION = 1;
// If Obsidian was started from a terminal, these could narrow the answers to one project or break Python.
const NOT_INHERITED = { CLAUDECODE: null, PYTHONHOME: null };

export interface Program {
  python: string;
  environment: NodeJS.ProcessEnv;
  folder: string; // to run in
}

interface StoredRecord {
  version?: unknown;
  python?: unknown;
  variables?: Record<string, string | null>;
}

/** Read the record. That is done for every run, so installing graphify needs no restart of Obsidian. */
export async function findProgram(vault: string): Promise<Program> {
  const home = process.env.SNAP_REAL_HOME ?? homedir();
  const file = join(home, ".local", "state", "graphify", "obsidian-plugin.json");
  const record = file.startsWith(join(vault, sep)) ? null : await readRecord(file);
  if (typeof record?.version === "number" && record.version > RECORD_VERSION) throw pluginIsOlder();
  if (typeof record?.python !== "string" || !isAbsolute(record.python)) throw notSetUp();

  const variables: Record<string, unknown> = { ...process.env, ...NOT_INHERITED, ...record.variables };
  const kept = Object.entries(variables).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  return { python: record.python, environment: Object.fromEntries(kept), folder: home };
}

async function readRecord(file: string): Promise<StoredRecord | null> {
  try {
    return JSON.parse(await readFile(file, "utf8")) as StoredRecord | null;
  } catch {
    return null; // whether it is missing or damaged, installing again mends it
  }
}
