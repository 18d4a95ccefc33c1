// Offers, once for each app, to connect coding agents to it.

import * as path from "node:path";

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";

import { fileIn } from "./paths";
import { type Arguments, executeRequest } from "./protocol";
import type { Server } from "./server";

const SETUP = "wheels.setup";

/** An offer that gets no answer comes back in the next window, and not before. */
const offered = new Set<string>();

export async function offerAgentSetup(server: Server, memory: vscode.Memento): Promise<void> {
  const client = server.client;
  if (!client || !vscode.workspace.isTrusted) return;
  const offers = server.apps.map(async ({ root }) => {
    const mode = chosenMode(root);
    const key = `agentSetup:${mode ?? ""}:${root}`;
    if (mode === "never" || memory.get(key) || offered.has(key)) return;
    offered.add(key);
    if (await offer(client, root, mode === "automatic")) await memory.update(key, true);
  });
  await Promise.all(offers);
}

/** A project's own settings can switch the offer off, but only the user's can skip the question. */
function chosenMode(root: string): string | undefined {
  const settings = vscode.workspace.getConfiguration("wheels", fileIn(root));
  const mode = settings.get<string>("agentSetup");
  return mode === "automatic" ? (settings.inspect<string>("agentSetup")?.globalValue ?? "ask") : mode;
}

/** Returns whether the matter is settled. */
async function offer(client: LanguageClient, root: string, isAutomatic: boolean): Promise<boolean> {
  const preview = (args: Arguments) =>
    client.sendRequest(executeRequest, { command: SETUP, arguments: [{ ...args, root, dry_run: true }] });
  // The server goes by the project's files, which need not show that this editor is Cursor.
  const inCursor = vscode.env.appName.includes("Cursor");
  const clients = inCursor ? [...((await preview({})).clients ?? []), "cursor"] : [];
  const files = ((await preview({ clients })).changes ?? []).filter(({ action }) => action !== "skip");
  if (files.length === 0) return true;

  if (!isAutomatic) {
    const list = files.map((file) => file.path).join(", ");
    const question = `Connect coding agents to the Wheels app ${path.basename(root)}? This writes ${list}.`;
    const choice = await vscode.window.showInformationMessage(question, "Set Up", "No", "Never Ask");
    if (choice === "Never Ask") await vscode.workspace.getConfiguration("wheels").update("agentSetup", "never", true);
    if (choice !== "Set Up") return choice !== undefined;
  }
  // Sent directly: opening an app is no reason to save the user's files, or to open others.
  await client.sendRequest(ExecuteCommandRequest.type, { command: SETUP, arguments: [{ root, clients }] });
  return true;
}
