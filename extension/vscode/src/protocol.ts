// The server's own methods. server/lsp/src/extension holds the other side.

import { ProgressType, RequestType, RequestType0 } from "vscode-languageclient/node";

export interface App {
  root: string;
  wheelsVersion: string | null;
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
  prompts: Prompt[];
  options: Prompt[];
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
}

export interface Report {
  ok: boolean;
  summary: string;
  error?: { code: string; hint: string };
  applied?: boolean;
  root?: string;
  changes?: { action: string; path: string }[];
  /** Of `setup`. */
  clients?: string[];
}

interface ExecuteParams {
  command: string;
  arguments: [Arguments];
  partialResultToken?: string;
}

export const appsRequest = new RequestType0<App[], void>("wheels/apps");
export const paletteRequest = new RequestType0<PaletteEntry[], void>("wheels/palette");
export const specsRequest = new RequestType<{ root: string }, SpecNode[], void>("wheels/specs");
export const executeRequest = new RequestType<ExecuteParams, Report, void>("wheels/execute");
export const refreshUserCopyRequest = new RequestType0<null, void>("wheels/refreshUserCopy");
export const specProgress = new ProgressType<SpecResult>();
