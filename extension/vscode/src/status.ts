import * as vscode from "vscode";

import type { Server } from "./server";

export function createStatusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Wheels";
  item.command = "wheels.extension.showOutput";
  const update = () => {
    [item.text, item.tooltip] = describe(server);
    item.backgroundColor = server.failure ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    // CFML that is not a Wheels app gets no item.
    if (server.failure ?? server.apps.length > 0) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, server.onDidChange(update));
}

function describe({ failure, apps }: Server): [text: string, tooltip: string] {
  if (failure) return ["$(error) Wheels", failure];
  const roots = apps.map(({ root }) => root).join("\n");
  const detail = apps.length > 1 ? `: ${apps.length} apps` : ` ${apps[0]?.wheelsVersion ?? ""}`.trimEnd();
  if (!vscode.workspace.isTrusted) return [`$(shield) Wheels${detail}`, `${roots}\nCommands need a trusted workspace.`];
  return [`$(check) Wheels${detail}`, roots];
}
