// Runs the Testing view's items, and shows each result as it arrives.

import { randomUUID } from "node:crypto";

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { requireTrust } from "./commands";
import { fileIn } from "./paths";
import { executeRequest, specProgress, type SpecResult } from "./protocol";
import type { Server } from "./server";
import { childrenOf, type SpecTree, withDescendants } from "./specTree";

export function registerRunProfile(server: Server, tree: SpecTree): vscode.TestRunProfile {
  const handler = async (request: vscode.TestRunRequest) => {
    const client = requireTrust() && (await server.ready());
    if (!client) return;
    // Items run by their lines, which saving may move.
    await vscode.workspace.saveAll(false);
    await tree.update();
    const included = request.include ?? childrenOf(tree.controller.items);
    const targets = included.flatMap((item) => without(item, request.exclude ?? []));
    const run = tree.controller.createTestRun(request);
    try {
      for (const item of targets.flatMap(withDescendants)) if (item.children.size === 0) run.enqueued(item);
      for (const target of targets) if (!run.token.isCancellationRequested) await runItem(client, tree, run, target);
    } catch (error) {
      if (!run.token.isCancellationRequested) throw error;
    } finally {
      run.end();
    }
  };
  return tree.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, handler, true);
}

/** The fewest items that cover `item` but nothing `excluded`. */
function without(item: vscode.TestItem, excluded: readonly vscode.TestItem[]): vscode.TestItem[] {
  if (excluded.includes(item)) return [];
  if (!withDescendants(item).some((inner) => excluded.includes(inner))) return [item];
  return childrenOf(item.children).flatMap((child) => without(child, excluded));
}

async function runItem(client: LanguageClient, tree: SpecTree, run: vscode.TestRun, target: vscode.TestItem) {
  const place = tree.places.get(target);
  if (!place) return;
  const { root, node } = place;
  const inFiles = new Map<string | undefined, vscode.TestItem[]>();
  for (const item of withDescendants(target)) {
    const file = tree.places.get(item)?.node?.path;
    inFiles.set(file, [...(inFiles.get(file) ?? []), item]);
  }

  const seen = new Set<SpecResult["status"]>();
  const partialResultToken = randomUUID();
  const results = client.onProgress(specProgress, partialResultToken, (result) => {
    const inFile = inFiles.get(result.path) ?? [];
    const onLine = inFile.filter((item) => tree.places.get(item)?.node?.line === result.declaredLine);
    // A title may be computed, and a file may fail outside its cases.
    const item = onLine.findLast(({ label }) => label === result.name) ?? onLine.at(-1) ?? inFile[0] ?? target;
    seen.add(result.status);
    record(run, item, root, result);
  });
  try {
    const call = { root, filter: node?.filter };
    const report = await client.sendRequest(
      executeRequest,
      { command: "wheels.test", arguments: [call], partialResultToken },
      run.token,
    );
    const message = [report.summary, report.error?.hint].join(" ").trim();
    print(run, message);
    if (report.error ?? (!report.ok && seen.size === 0)) run.errored(target, new vscode.TestMessage(message));
  } finally {
    results.dispose();
  }
}

function record(run: vscode.TestRun, item: vscode.TestItem, root: string, result: SpecResult): void {
  const { status, durationMs } = result;
  print(run, `${status}: ${[...result.suites, result.name].join(" > ")}`);
  if (status === "passed") run.passed(item, durationMs);
  else if (status === "skipped") run.skipped(item);
  else {
    const message = new vscode.TestMessage(result.message ?? status);
    message.location = new vscode.Location(fileIn(root, result.path), new vscode.Position(result.line - 1, 0));
    run[status](item, message, durationMs);
  }
}

function print(run: vscode.TestRun, text: string): void {
  run.appendOutput(`${text}\n`.replace(/\r?\n/g, "\r\n"));
}
