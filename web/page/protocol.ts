// What the page and the engine say to each other. `web/src` is the other side.

import type { Inputs, ViewName } from "./state.ts";

/** `skip` leaves out so many pairs of a check. */
export type Request = { [V in ViewName]: { view: V; skip?: number } & Inputs[V] }[ViewName];

export type Event = Problem | Plan | Progress | Pair | Picture | Loops | Migration | Crash;

/** A line, with its text before and within what is meant. */
export interface Place {
  line: number;
  before: string;
  within: string;
}

export interface Problem {
  kind: "problem";
  level: "error" | "warning" | "note";
  message: string;
  place: Place | null;
  code?: string;
  fix?: string;
}

/** The titles of the pairs that will be checked. */
export interface Plan {
  kind: "plan";
  titles: string[];
}

export interface Progress {
  kind: "progress";
  /** The place in the plan of the pair that is being checked. */
  pair: number;
  done: number;
  total: number;
  unit: string;
}

export interface Crash {
  kind: "crash";
  cause: string;
}

export type Endian = "little" | "big";
export type VerdictName = "proved" | "bounded" | "unknown" | "unsupported" | "refuted";

export interface Pair {
  kind: "pair";
  title: string;
  verdicts: Verdict[];
  grid?: Grid | null;
  guard?: string[];
}

export interface Verdict {
  endian: Endian;
  verdict: VerdictName;
  reason: string;
  notes: string[];
  /** Whether the module has a data layout with the other byte order. */
  overridesLayout: boolean;
  /** Of what is unsupported. */
  place?: Place;
  counterexample?: Counterexample;
  /** With a `FOR` line: how many shapes have this verdict, and the one that the details are of. */
  scope?: string;
  smallest?: { shape: string; text: string };
}

export interface Counterexample {
  difference: string | null;
  inputs: string[];
  source: string[];
  target: string[];
  lanes: { lane: number; source: string; target: string; differs: boolean }[] | null;
  origin: { place: Place; message: string } | null;
  drawings: { caption: string; strip: Strip }[];
  legend: string[];
  values: LineValue[];
}

/** The second part is what differs. */
export interface LineValue {
  line: number;
  parts: [string, string, string];
}

export interface Axis {
  name: string;
  values: string[];
}

export interface Grid {
  rows: Axis | null;
  columns: Axis;
  /** Each square is an index into `key`. */
  panels: { endian: Endian; squares: number[][] }[];
  key: { symbol: string; meaning: string; mark: string | null }[];
}

/** A row of lanes or bytes. A `null` stands for those that are left out. */
export interface Strip {
  title: string;
  head: string;
  isRegister: boolean;
  isHex: boolean;
  boxes: (Box | null)[];
  total: string | null;
}

export interface Box {
  head: string;
  foot: string;
  differs: boolean;
  runs: (Run | null)[];
}

/** Neighbouring bits of one lane, or of padding. */
export interface Run {
  lane: number | null;
  label: string;
  digits: string;
}

export interface Picture {
  kind: "picture";
  title: string;
  facts: string;
  panels: { endian: Endian; strips: Strip[] }[];
  notes: string[];
}

export interface Meaning {
  title: string;
  /** An aspect, its value, and the hint that decides it. */
  modes: [string, string, string][];
  rejected: string[];
}

export interface Loops {
  kind: "loops";
  dialects: string[];
  loops: { place: Place; own: Meaning; followups: Meaning[] }[];
}

export interface Migration {
  kind: "migration";
  before: string;
  /** Nothing if no spelling keeps the meaning. */
  after: string | null;
  edits: number;
  left: number;
  unused: number;
  problems: Problem[];
}

export interface Job {
  module: WebAssembly.Module;
  request: string;
}

/** The worker's last word on a job, with the memory that it now holds. */
export interface Done {
  kind: "done";
  bytes: number;
  milliseconds: number;
}

export function ofKind<K extends Event["kind"]>(
  events: Event[],
  kind: K,
): Extract<Event, { kind: K }>[] {
  return events.filter((event): event is Extract<Event, { kind: K }> => event.kind === kind);
}
