// What a command asks of the window before it runs.

import * as path from "node:path";

import * as vscode from "vscode";

import { isWithin } from "./paths";
import type { App } from "./protocol";

/** A command may run the app's own code. */
export function requireTrust(): boolean {
  if (vscode.workspace.isTrusted) return true;
  void vscode.window
    .showWarningMessage("Wheels commands run only in a trusted workspace.", "Manage Trust")
    .then((choice) => choice && vscode.commands.executeCommand("workbench.trust.manage"));
  return false;
}

/** Files outside the app stay as they are. */
export async function saveFilesOf(root: unknown): Promise<void> {
  const isOwn = ({ uri }: vscode.TextDocument) =>
    uri.scheme === "file" && (typeof root !== "string" || isWithin(root, uri.fsPath));
  const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && isOwn(document));
  await Promise.all(unsaved.map(async (document) => document.save()));
}

export function activeFile(): string | undefined {
  const active = vscode.window.activeTextEditor?.document.uri;
  return active?.scheme === "file" ? active.fsPath : undefined;
}

/** The root around the active file, else the only one. */
export function obviousRoot(roots: string[]): string | undefined {
  const file = activeFile();
  return roots.findLast((root) => file && isWithin(root, file)) ?? (roots.length === 1 ? roots[0] : undefined);
}

/** The obvious app, else the user's choice. Some commands need only a folder. */
export async function chooseRoot(apps: App[], title: string): Promise<string | undefined> {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const roots = apps.length > 0 ? apps.map(({ root }) => root) : folders;
  const obvious = obviousRoot(roots);
  if (obvious) return obvious;
  if (roots.length === 0) {
    const file = activeFile();
    if (file) return path.dirname(file);
    return (await vscode.window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false }))?.[0]?.fsPath;
  }
  const items = roots.map((root) => ({ label: path.basename(root), description: root }));
  return (await vscode.window.showQuickPick(items, { title, placeHolder: "Where?" }))?.description;
}

/** The server's question before data or files are lost. Dismissing it means no. */
export async function confirm({ question, details }: { question: string; details: string[] }): Promise<boolean> {
  const options = { modal: true, detail: details.join("\n") };
  return (await vscode.window.showWarningMessage(question, options, "Go Ahead")) !== undefined;
}
