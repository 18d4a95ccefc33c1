// What happens around every server command, whether it comes from the palette, a lens or a code action.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import type { Outcomes } from "./outcomes";
import { type Arguments, executeRequest, paletteRequest, type Report, TEST } from "./protocol";
import type { CommandHandler, Server } from "./server";
import type { SpecRunner } from "./specRun";
import { requireTrust, saveFilesOf } from "./workspace";

const OPEN_PAGE = "wheels.openPage";

export function commandHandler(server: Server, specs: SpecRunner, outcomes: Outcomes): CommandHandler {
  const handle: CommandHandler = async (client, command, args, send) => {
    const entries = (await client.sendRequest(paletteRequest)).filter((entry) => entry.command === command);
    // The server's other commands only jump or edit a buffer.
    if (entries.length === 0 && command !== OPEN_PAGE) return send();
    if (!requireTrust()) return undefined;

    const call = (args[0] ?? {}) as Arguments;
    const isMeant = (fixed: Arguments) => Object.entries(fixed).every(([key, value]) => (call[key] ?? value) === value);
    const meant = entries.find((entry) => isMeant(entry.arguments));
    const needsSavedFiles = meant?.needsSavedFiles ?? true;
    if (needsSavedFiles && call.dry_run !== true) await saveFilesOf(call.root);
    try {
      if (command === OPEN_PAGE) return await send();
      const report = command === TEST ? await specs.runCall(client, call) : await execute(client, command, call);
      if (meant && report?.ok && call.dry_run !== true) markDone(meant.id);
      const again = (changed: Arguments) => handle(client, command, [{ ...call, ...changed }], send);
      if (report) await outcomes.show({ command, call, report, again });
      return report;
    } finally {
      void server.refresh();
    }
  };
  return handle;
}

/** For the walkthrough. A step that waited for the command itself would be ticked by a cancelled or failed one too. */
function markDone(id: string): void {
  void vscode.commands.executeCommand("setContext", `${id}.done`, true);
}

function execute(client: LanguageClient, command: string, call: Arguments): Promise<Report> {
  return client.sendRequest(executeRequest, { command, arguments: [call] });
}
