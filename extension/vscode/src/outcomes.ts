// Shows a command's report in the way that suits it: a message, a file, a listing or a diff.

import * as vscode from "vscode";

import { fileIn, isWithin } from "./paths";
import { showPreview } from "./preview";
import { type Arguments, type Report, TEST } from "./protocol";
import type { ReadOnlyTexts } from "./readOnlyTexts";

export interface Outcome {
  command: string;
  call: Arguments;
  report: Report;
  /** Runs the command once more, with these arguments changed. */
  again: (changed: Arguments) => Promise<unknown>;
}

type Buttons = Map<string, () => Thenable<unknown>>;

/** More lines than this are a listing, which no message can hold. */
const MESSAGE_LINES = 2;
const ONE_LINE = 50;
const SUMMARY_MILLISECONDS = 8000;

export class Outcomes {
  constructor(
    private readonly output: vscode.OutputChannel,
    private readonly texts: ReadOnlyTexts,
  ) {}

  async show({ command, call, report, again }: Outcome): Promise<void> {
    const shown = report.presentation;
    if (!shown || report.error?.code === "needs_consent" || report.error?.code === "cancelled") return;
    this.output.appendLine(shown.text);
    const asked = typeof call.root === "string" ? call.root : "";
    const showText = () => this.texts.showListing(command.replace("wheels.", "Wheels "), shown.text, asked);
    const isLong = shown.text.trimEnd().split("\n").length > MESSAGE_LINES;
    const isDryRun = call.dry_run === true;

    const buttons: Buttons = new Map();
    if (report.error) for (const retry of shown.retries) buttons.set(retry.title, () => again(retry.arguments));
    for (const { id, title } of shown.commands) buttons.set(title, () => vscode.commands.executeCommand(id));

    if (report.error) {
      if (isLong) buttons.set("Show Details", showText);
    } else if (command === TEST) {
      // The Testing view has the rest.
      vscode.window.setStatusBarMessage(report.summary, SUMMARY_MILLISECONDS);
      return;
    } else if (isDryRun && report.root && report.changes?.some(({ action }) => action !== "skip")) {
      await showPreview(this.texts, report.root, report.changes);
      buttons.clear();
      buttons.set("Apply", () => again({ dry_run: false }));
    } else if (report.applied && report.root && asked && !isWithin(report.root, asked)) {
      // Files under another root than the one asked for are a new project.
      const folder = vscode.Uri.file(report.root);
      const open = () => vscode.commands.executeCommand("vscode.openFolder", folder, { forceNewWindow: true });
      void tell(true, `Created the app in ${report.root}.`, new Map([["Open in New Window", open]]));
      return;
    } else if (report.applied === true || (shown.isChange && !isDryRun)) {
      const file = report.root && shown.file && fileIn(report.root, shown.file);
      if (file) await vscode.window.showTextDocument(file, { preview: false });
      if (isLong) buttons.set("Show Details", showText);
    } else if (isLong) {
      await showText();
      return;
    } else if (report.running && report.url) {
      buttons.set("Open in Browser", () => vscode.commands.executeCommand("wheels.openPage", { root: asked, path: "/" }));
    } else if (!shown.text.includes(report.summary)) {
      // A short answer, such as the value of an expression, is more than its summary.
      await showText();
      return;
    }
    // Without a button, the editor cuts a message off after one line.
    if (buttons.size === 0 && shown.message.length > ONE_LINE) buttons.set("Show Details", showText);
    void tell(report.ok, shown.message, buttons);
  }
}

async function tell(isOk: boolean, message: string, buttons: Buttons): Promise<void> {
  const titles = [...buttons.keys()];
  // A message may quote the app, and must not turn that into a link that runs a command.
  const text = message.replaceAll("](", "] (");
  const choice = await (isOk
    ? vscode.window.showInformationMessage(text, ...titles)
    : vscode.window.showErrorMessage(text, ...titles));
  if (choice) await buttons.get(choice)?.();
}
