import { setTimeout as sleep } from "node:timers/promises";

import * as vscode from "vscode";

import { offerAgentSetup } from "./agents";
import { commandHandler } from "./commands";
import { Outcomes } from "./outcomes";
import { registerPalette } from "./palette";
import { ReadOnlyTexts } from "./readOnlyTexts";
import { Server } from "./server";
import { registerSideView } from "./sideView";
import { SpecRunner } from "./specRun";
import { SpecTree } from "./specTree";
import { StatusItem } from "./status";

const WALKTHROUGHS_LOAD_MILLISECONDS = 500;

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const started = (server = new Server(context));
  const specs = new SpecTree(started);
  const texts = new ReadOnlyTexts();
  started.onCommand = commandHandler(started, new SpecRunner(started, specs), new Outcomes(started.output, texts));
  context.subscriptions.push(
    specs,
    texts,
    new StatusItem(started),
    registerSideView(started),
    registerPalette(started, context.extension),
    started.onDidChange(() => offerAgentSetup(started, context.globalState)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => started.refresh()),
    vscode.commands.registerCommand("wheels.extension.restart", () => started.restart()),
    vscode.commands.registerCommand("wheels.extension.openWalkthrough", () => openWalkthrough(context.extension.id)),
    vscode.commands.registerCommand("wheels.extension.showOutput", () => {
      started.output.show(true);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const readAtStart = ["server.path", "server.logLevel", "luceeBuiltIns", "checkClosedFiles"];
      if (readAtStart.some((setting) => change.affectsConfiguration(`wheels.${setting}`))) void started.restart();
    }),
  );
  await started.restart();
}

/** VS Code loads the walkthroughs only as its Welcome page first opens, so the first call may show one of its own. */
async function openWalkthrough(extensionId: string): Promise<void> {
  const open = () => vscode.commands.executeCommand("workbench.action.openWalkthrough", `${extensionId}#start`);
  await open();
  await sleep(WALKTHROUGHS_LOAD_MILLISECONDS);
  await open();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
