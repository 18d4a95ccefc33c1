// The server's own methods. server/lsp/src/extension holds the other side.

import { ProgressType, RequestType, RequestType0 } from "vscode-languageclient/node";

export const TEST = "wheels.test";

export interface App {
  root: string;
  wheelsVersion: string | null;
  /** An older server leaves it out. */
  wheelsMajor?: number;
}

export type Arguments = Record<string, unknown>;

export interface Prompt {
  name: string;
  kind: "flag" | "text" | "integer" | "list";
  description: string;
  required: boolean;
  choices: string[];
  default: string | number | boolean | string[] | null;
  pattern: string | null;
}

export interface PaletteEntry {
  id: string;
  title: string;
  command: string;
  arguments: Arguments;
  needsSavedFiles: boolean;
  prompts: Prompt[];
  options: Prompt[];
}

export interface Choice {
  label: string;
  description: string;
}

export interface Choices {
  values: Choice[];
  types: string[];
  /** An older server leaves it out. */
  typesWithValues?: string[];
  isNeedless: boolean;
  isNeeded: boolean;
}

export type Section = "routes" | "models" | "migrations";

export interface Row {
  kind: string;
  label: string;
  detail: string;
  path: string;
  line: number;
  commands: { title: string; command: string; arguments: unknown[] }[];
  children: Row[];
}

export interface Status {
  engine: string;
  engineState: "stopped" | "idle" | "busy";
  url: string | null;
  applied: string[] | null;
}

export interface SpecNode {
  name: string;
  path: string;
  line: number | null;
  filter: string;
  parent: number | null;
}

export interface SpecResult {
  name: string;
  suites: string[];
  status: "passed" | "failed" | "errored" | "skipped";
  path: string;
  line: number;
  declaredLine: number;
  message: string | null;
  durationMs: number;
  output: string;
}

export interface FileCoverage {
  path: string;
  covered: number[];
  uncovered: number[];
}

export interface Change {
  action: string;
  path: string;
  from?: string;
  diff: string;
}

export interface Presentation {
  message: string;
  text: string;
  file: string | null;
  isChange: boolean;
  commands: { id: string; title: string }[];
  retries: { title: string; arguments: Arguments }[];
}

export interface Report {
  ok: boolean;
  summary: string;
  error?: { code: string; hint: string };
  applied?: boolean;
  root?: string;
  changes?: Change[];
  presentation?: Presentation;
  /** Of `test`. */
  specs?: SpecResult[];
  coverage?: FileCoverage[];
  /** Of `serve`. */
  running?: boolean;
  url?: string | null;
  /** Of `setup`. */
  clients?: string[];
}

interface ExecuteParams {
  command: string;
  arguments: [Arguments];
  partialResultToken?: string;
}

interface ChoicesParams {
  root: string;
  id: string;
  name: string;
  answers: Arguments;
}

export const appsRequest = new RequestType0<App[], void>("wheels/apps");
export const paletteRequest = new RequestType0<PaletteEntry[], void>("wheels/palette");
export const choicesRequest = new RequestType<ChoicesParams, Choices, void>("wheels/choices");
export const overviewRequest = new RequestType<{ root: string; section: Section }, Row[], void>("wheels/overview");
export const statusRequest = new RequestType<{ root: string }, Status | null, void>("wheels/status");
export const confirmRequest = new RequestType<{ question: string; details: string[] }, boolean, void>("wheels/confirm");
export const specsRequest = new RequestType<{ root: string }, SpecNode[], void>("wheels/specs");
export const executeRequest = new RequestType<ExecuteParams, Report, void>("wheels/execute");
export const refreshUserCopyRequest = new RequestType0<null, void>("wheels/refreshUserCopy");
export const specProgress = new ProgressType<SpecResult>();
