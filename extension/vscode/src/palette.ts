// The palette's entries are generated into package.json, and the server says what each one asks for.

import * as vscode from "vscode";

import { askForArguments, type ChoicesFor } from "./prompts";
import { choicesRequest, paletteRequest } from "./protocol";
import type { Server } from "./server";
import { chooseRoot, requireTrust } from "./workspace";

interface Manifest {
  contributes: { commands: { command: string }[] };
}

export function registerPalette(server: Server, extension: vscode.Extension<unknown>): vscode.Disposable {
  const ids = (extension.packageJSON as Manifest).contributes.commands.map(({ command }) => command);
  const generated = ids.filter((id) => id.startsWith("wheels.palette."));
  return vscode.Disposable.from(
    ...generated.map((id) => vscode.commands.registerCommand(id, () => run(server, id))),
    vscode.commands.registerCommand("wheels.extension.openApp", () => openApp(server)),
  );
}

async function run(server: Server, id: string): Promise<void> {
  const client = requireTrust() && (await server.ready());
  if (!client) return;
  const entry = (await client.sendRequest(paletteRequest)).find((known) => known.id === id);
  if (!entry) throw new Error("The wheels-lsp in use lacks this command. Update it, or clear wheels.server.path.");

  await server.refresh();
  const root = await chooseRoot(server.apps, entry.title);
  if (!root) return;
  const choicesFor: ChoicesFor = (name, answers) => client.sendRequest(choicesRequest, { root, id, name, answers });
  const answers = await askForArguments(entry, choicesFor);
  if (answers) await vscode.commands.executeCommand(entry.command, { ...entry.arguments, ...answers, root });
}

async function openApp(server: Server): Promise<void> {
  const root = (await server.ready()) && (await chooseRoot(server.apps, "Open App in Browser"));
  if (root) await vscode.commands.executeCommand("wheels.openPage", { root, path: "/" });
}
