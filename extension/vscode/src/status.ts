// The status item: the Wheels version, the engine and the server of the app at hand.

import * as vscode from "vscode";

import { type Status, statusRequest } from "./protocol";
import type { Server } from "./server";
import { obviousRoot } from "./workspace";

/** A shell or an agent can start a server or migrate, and nothing reports that. */
const POLL_MILLISECONDS = 4000;
const MENU = "wheels.extension.showMenu";

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly statuses = new Map<string, Status | null>();
  private readonly timer = setInterval(() => void (vscode.window.state.focused && this.poll()), POLL_MILLISECONDS);
  private readonly registrations: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.item.name = "Wheels";
    this.item.command = MENU;
    this.registrations = vscode.Disposable.from(
      this.item,
      server.onDidChange(() => this.poll()),
      vscode.window.onDidChangeActiveTextEditor(() => this.poll()),
      vscode.commands.registerCommand(MENU, () => this.showMenu()),
    );
  }

  dispose(): void {
    clearInterval(this.timer);
    this.registrations.dispose();
  }

  private get root(): string | undefined {
    return obviousRoot(this.server.apps.map(({ root }) => root));
  }

  private get status(): Status | undefined {
    return this.statuses.get(this.root ?? "") ?? undefined;
  }

  private async poll(): Promise<void> {
    const { root, server } = this;
    if (root) {
      // The server may be restarting, which is told elsewhere.
      const status = (await server.client?.sendRequest(statusRequest, { root }).catch(() => null)) ?? null;
      const before = this.statuses.get(root);
      this.statuses.set(root, status);
      void vscode.commands.executeCommand("setContext", "wheels.isServed", Boolean(status?.url));
      if (before && status && String(before.applied) !== String(status.applied)) void server.refresh();
    }
    [this.item.text, this.item.tooltip] = this.describe();
    this.item.backgroundColor = server.failure ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    // CFML that is not a Wheels app gets no item.
    if (server.failure ?? server.apps.length > 0) this.item.show();
    else this.item.hide();
  }

  private describe(): [text: string, tooltip: string] {
    const { root, status } = this;
    const { failure, apps } = this.server;
    if (failure) return ["$(error) Wheels", failure];
    const app = apps.find((own) => own.root === root);
    const name = app ? `Wheels ${app.wheelsVersion ?? app.wheelsMajor ?? ""}`.trimEnd() : `Wheels: ${apps.length} apps`;
    const roots = root ?? apps.map((own) => own.root).join("\n");
    if (!vscode.workspace.isTrusted) return [`$(shield) ${name}`, `${roots}\nCommands need a trusted workspace.`];
    if (!status) return [`$(check) ${name}`, roots];

    const served = status.url ? `$(globe) ${new URL(status.url).host}` : "not served";
    const where = status.url ? `The app is served at ${status.url}` : "The app is not served.";
    const engine = `The engine, ${status.engine}, is ${status.engineState}.`;
    return [`$(check) ${name} · engine ${status.engineState} · ${served}`, [roots, engine, where].join("\n")];
  }

  private async showMenu(): Promise<void> {
    const { status } = this;
    const entries: [label: string, command: string, isOffered: boolean][] = [
      ["$(globe) Open App in Browser", "wheels.extension.openApp", !this.server.failure],
      ["$(debug-stop) Stop Serving", "wheels.palette.serve.stop", Boolean(status?.url)],
      ["$(debug-stop) Stop the Engine", "wheels.palette.engine.stop", (status?.engineState ?? "stopped") !== "stopped"],
      ["$(output) Show Output", "wheels.extension.showOutput", true],
      ["$(refresh) Restart the Language Server", "wheels.extension.restart", true],
    ];
    const items = entries.filter(([, , isOffered]) => isOffered).map(([label, command]) => ({ label, command }));
    const chosen = await vscode.window.showQuickPick(items, { title: "Wheels" });
    if (chosen) await vscode.commands.executeCommand(chosen.command);
  }
}
