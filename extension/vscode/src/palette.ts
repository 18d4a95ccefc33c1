// The palette's entries are generated into package.json, and the server says what each one asks for.

import * as path from "node:path";

import * as vscode from "vscode";

import { requireTrust } from "./commands";
import { isWithin } from "./paths";
import { askForArguments } from "./prompts";
import { paletteRequest, type Report } from "./protocol";
import type { Server } from "./server";

interface Manifest {
  contributes: { commands: { command: string }[] };
}

export function registerPalette(server: Server, extension: vscode.Extension<unknown>): vscode.Disposable {
  const ids = (extension.packageJSON as Manifest).contributes.commands.map(({ command }) => command);
  const generated = ids.filter((id) => id.startsWith("wheels.palette."));
  return vscode.Disposable.from(...generated.map((id) => vscode.commands.registerCommand(id, () => run(server, id))));
}

async function run(server: Server, id: string): Promise<void> {
  const client = requireTrust() && (await server.ready());
  if (!client) return;
  const entry = (await client.sendRequest(paletteRequest)).find((known) => known.id === id);
  if (!entry) throw new Error("The wheels-lsp in use lacks this command. Update it, or clear wheels.server.path.");

  const root = await chooseRoot(server, entry.title);
  const answers = root && (await askForArguments(entry));
  if (!answers) return;
  const args = { ...entry.arguments, ...answers, root };
  const report = await vscode.commands.executeCommand<Report | undefined>(entry.command, args);
  // The server's message holds only the summary. A listing, a diff or a failure's details are in the output.
  if (report && !report.error && !(report.ok && report.applied)) server.output.show(true);
}

/** The app of the active file, else the only app, else the user's choice. Some commands need only a folder. */
async function chooseRoot(server: Server, title: string): Promise<string | undefined> {
  await server.refresh();
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const roots = server.apps.length > 0 ? server.apps.map(({ root }) => root) : folders;
  const active = vscode.window.activeTextEditor?.document.uri;
  const file = active?.scheme === "file" ? active.fsPath : undefined;
  const around = roots.findLast((root) => file && isWithin(root, file));
  if (around ?? roots.length === 1) return around ?? roots[0];
  if (roots.length === 0) {
    if (file) return path.dirname(file);
    return (await vscode.window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false }))?.[0]?.fsPath;
  }
  const items = roots.map((root) => ({ label: path.basename(root), description: root }));
  return (await vscode.window.showQuickPick(items, { title, placeHolder: "Where?" }))?.description;
}
