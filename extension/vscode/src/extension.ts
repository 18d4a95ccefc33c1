import * as vscode from "vscode";

import { offerAgentSetup } from "./agents";
import { registerPalette } from "./palette";
import { Server } from "./server";
import { SpecTree } from "./specTree";
import { registerRunProfile } from "./specRun";
import { createStatusItem } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const started = (server = new Server(context));
  const specs = new SpecTree(started);
  context.subscriptions.push(
    specs,
    registerRunProfile(started, specs),
    createStatusItem(started),
    registerPalette(started, context.extension),
    started.onDidChange(() => offerAgentSetup(started, context.globalState)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => started.refresh()),
    vscode.commands.registerCommand("wheels.extension.restart", () => started.restart()),
    vscode.commands.registerCommand("wheels.extension.showOutput", () => {
      started.output.show(true);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const readAtStart = ["wheels.server.path", "wheels.server.logLevel", "wheels.luceeBuiltIns"];
      if (readAtStart.some((setting) => change.affectsConfiguration(setting))) void started.restart();
    }),
  );
  await started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
