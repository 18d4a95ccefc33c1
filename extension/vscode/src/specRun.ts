// Runs specs, and shows each result as it arrives. Lenses and the palette come here too, so that all show one state.

import { randomUUID } from "node:crypto";

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { Coverage, loadDetails } from "./coverage";
import { fileIn } from "./paths";
import { type Arguments, executeRequest, type Report, specProgress, type SpecResult, TEST } from "./protocol";
import type { Server } from "./server";
import { childrenOf, type SpecTree, withDescendants } from "./specTree";
import { requireTrust, saveFilesOf } from "./workspace";

/** One call of the server, and the item that holds all that it can run. */
interface Job {
  target: vscode.TestItem;
  call: Arguments;
  /** Whether it runs every case under the target. */
  isWhole: boolean;
}

export class SpecRunner {
  private readonly plain: vscode.TestRunProfile;
  private readonly withCoverage: vscode.TestRunProfile;

  constructor(
    private readonly server: Server,
    private readonly tree: SpecTree,
  ) {
    const { Run, Coverage } = vscode.TestRunProfileKind;
    const handler = (request: vscode.TestRunRequest) => this.runItems(request);
    this.plain = tree.controller.createRunProfile("Run", Run, handler, true);
    this.withCoverage = tree.controller.createRunProfile("Run with Coverage", Coverage, handler, true);
    this.withCoverage.loadDetailedCoverage = loadDetails;
  }

  /** Runs the arguments of a lens, a code action or the palette. */
  async runCall(client: LanguageClient, call: Arguments): Promise<Report | undefined> {
    await this.tree.update();
    const apps = childrenOf(this.tree.controller.items);
    const app = call.root === undefined && apps.length === 1 ? apps[0] : apps.find(({ id }) => id === call.root);
    if (!app) return client.sendRequest(executeRequest, { command: TEST, arguments: [call] });

    const filter = call.filter ?? undefined;
    const exact = withDescendants(app).find((item) => this.tree.places.get(item)?.node?.filter === filter);
    const job = { target: exact ?? app, call, isWhole: Boolean(exact) && !call.name && !call.failed && !call.changed };
    const request = new vscode.TestRunRequest([job.target], [], call.coverage ? this.withCoverage : this.plain);
    return this.run(client, request, [job]);
  }

  private async runItems(request: vscode.TestRunRequest): Promise<void> {
    const client = requireTrust() && (await this.server.ready());
    if (!client) return;
    const included = () => request.include ?? childrenOf(this.tree.controller.items);
    // Items run by their lines, which saving may move.
    for (const root of new Set(included().map((item) => this.tree.places.get(item)?.root))) await saveFilesOf(root);
    await this.tree.update();
    const job = (target: vscode.TestItem) => {
      const place = this.tree.places.get(target);
      const call = { root: place?.root, filter: place?.node?.filter, coverage: request.profile === this.withCoverage };
      return { target, call, isWhole: true };
    };
    const targets = included().flatMap((item) => without(item, request.exclude ?? []));
    await this.run(client, request, targets.map(job));
    await this.server.refresh();
  }

  /** Returns the last job's report. */
  private async run(client: LanguageClient, request: vscode.TestRunRequest, jobs: Job[]): Promise<Report | undefined> {
    const run = this.tree.controller.createTestRun(request);
    const expected = jobs.filter(({ isWhole }) => isWhole).flatMap(({ target }) => withDescendants(target));
    const waiting = new Set(expected.filter((item) => item.children.size === 0));
    for (const item of waiting) run.enqueued(item);
    const coverage = new Coverage();
    let report: Report | undefined;
    try {
      for (const job of jobs) {
        if (run.token.isCancellationRequested) break;
        report = await this.runJob(client, run, job, waiting);
        coverage.add(this.tree.places.get(job.target)?.root ?? "", report.coverage ?? []);
        if (report.error?.code === "cancelled") break;
      }
      coverage.reportTo(run);
    } catch (error) {
      if (!run.token.isCancellationRequested) throw error;
    } finally {
      // Left alone they would keep an earlier result, and skipped ones leave their suite green.
      const [interrupted = jobs.at(-1)?.target] = waiting;
      for (const item of waiting) run.skipped(item);
      if (interrupted && (run.token.isCancellationRequested || report?.error?.code === "cancelled")) {
        run.errored(interrupted, new vscode.TestMessage("The run was cancelled before this had a result."));
      }
      run.end();
    }
    return report;
  }

  private async runJob(client: LanguageClient, run: vscode.TestRun, job: Job, waiting: Set<vscode.TestItem>) {
    const { places } = this.tree;
    const { target, call } = job;
    const inFiles = new Map<string | undefined, vscode.TestItem[]>();
    for (const item of withDescendants(target)) {
      const file = places.get(item)?.node?.path;
      inFiles.set(file, [...(inFiles.get(file) ?? []), item]);
    }

    const partialResultToken = randomUUID();
    const results = client.onProgress(specProgress, partialResultToken, (result) => {
      const inFile = inFiles.get(result.path) ?? [];
      const onLine = inFile.filter((item) => places.get(item)?.node?.line === result.declaredLine);
      // A title may be computed, and a file may fail outside its cases.
      const item = onLine.findLast(({ label }) => label === result.name) ?? onLine.at(-1) ?? inFile[0] ?? target;
      waiting.delete(item);
      record(run, item, places.get(target)?.root ?? "", result);
    });
    try {
      const params = { command: TEST, arguments: [call] as [Arguments], partialResultToken };
      const report = await client.sendRequest(executeRequest, params, run.token);
      const message = report.presentation?.message ?? report.summary;
      print(run, message);
      if (report.error?.code !== "cancelled" && (report.error ?? (!report.ok && !report.specs?.length))) {
        waiting.delete(target);
        run.errored(target, new vscode.TestMessage(message));
      }
      return report;
    } finally {
      results.dispose();
    }
  }
}

/** The fewest items that cover `item` but nothing `excluded`. */
function without(item: vscode.TestItem, excluded: readonly vscode.TestItem[]): vscode.TestItem[] {
  if (excluded.includes(item)) return [];
  if (!withDescendants(item).some((inner) => excluded.includes(inner))) return [item];
  return childrenOf(item.children).flatMap((child) => without(child, excluded));
}

function record(run: vscode.TestRun, item: vscode.TestItem, root: string, result: SpecResult): void {
  const { status, durationMs } = result;
  print(run, `${status}: ${[...result.suites, result.name].join(" > ")}`);
  if (result.output) print(run, result.output, item);
  if (status === "passed") run.passed(item, durationMs);
  else if (status === "skipped") run.skipped(item);
  else {
    const message = new vscode.TestMessage(result.message ?? status);
    message.location = new vscode.Location(fileIn(root, result.path), new vscode.Position(result.line - 1, 0));
    run[status](item, message, durationMs);
  }
}

function print(run: vscode.TestRun, text: string, item?: vscode.TestItem): void {
  run.appendOutput(`${text}\n`.replace(/\r?\n/g, "\r\n"), undefined, item);
}
