// The JSON that graphify prints, as far as the plugin reads it.

/** The same number as in `automation/obsidian_plugin/requests.py`. */
export const PROTOCOL = 1;

export interface Readiness {
  version: string;
  protocol: number;
  indexed: boolean;
}

export interface Note {
  path: string;
  title: string;
}

export interface Community {
  name: string;
  notes: number;
  map: string | null;
  main_notes: Note[];
}

export interface PaneAnswer {
  standing: "shown" | "private" | "excluded" | "generated" | "unreadable" | "unknown";
  problem: string;
  related: (Note & { reason: string })[];
  community: Community | null;
  memories: (Note & { type: string; text: string })[];
  more_memories: number;
}

export interface Hit extends Note {
  snippet: string;
  line: number;
  location: string;
  via: string[];
  superseded_by: string | null;
  labels: Record<string, string>;
  corrected_query: string | null;
}

export interface Step {
  source: string;
  target: string;
  relation: string;
  source_file: string;
  line: number;
  context: string;
}

export interface Connection {
  path: string[];
  steps: Step[];
  labels: Record<string, string>;
}

export interface Remembered {
  path: string;
  status: "created" | "reinforced";
  conflicts: string[];
  removed: string[];
  until: string | null;
  forbids: string[];
}
