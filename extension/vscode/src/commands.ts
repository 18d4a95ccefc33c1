// What happens around every server command, whether it comes from the palette, a lens or a code action.

import * as vscode from "vscode";

import { fileIn, isWithin } from "./paths";
import type { Arguments, Report } from "./protocol";

export async function executeCommand(args: unknown[], send: () => Promise<unknown>): Promise<Report | undefined> {
  if (!requireTrust()) return undefined;
  await vscode.workspace.saveAll(false);
  const report = (await send()) as Report | undefined;
  if (report?.applied && report.root) {
    const asked = (args[0] as Arguments | undefined)?.root;
    // Files under another root than the one asked for are a new project.
    if (typeof asked === "string" && !isWithin(report.root, asked)) void offerWindow(report.root);
    else await openCreated(report.root, report.changes ?? []);
  }
  return report;
}

/** A command may run the app's own code. */
export function requireTrust(): boolean {
  if (vscode.workspace.isTrusted) return true;
  void vscode.window
    .showWarningMessage("Wheels commands run only in a trusted workspace.", "Manage Trust")
    .then((choice) => choice && vscode.commands.executeCommand("workbench.trust.manage"));
  return false;
}

async function openCreated(root: string, changes: NonNullable<Report["changes"]>): Promise<void> {
  for (const [index, { path }] of changes.filter((change) => change.action === "create").entries()) {
    const options = { preview: false, background: index > 0, preserveFocus: index > 0 };
    await vscode.commands.executeCommand("vscode.open", fileIn(root, path), options);
  }
}

async function offerWindow(root: string): Promise<void> {
  if (await vscode.window.showInformationMessage(`Open ${root} in a new window?`, "Open")) {
    await vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(root), { forceNewWindow: true });
  }
}
