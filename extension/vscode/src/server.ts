// The window's one language client, and the apps that it knows.

import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";

import { findBinary } from "./binary";
import { type App, appsRequest, confirmRequest, refreshUserCopyRequest } from "./protocol";
import { confirm } from "./workspace";

const CFML_FILES = "**/*.{cfc,cfm,cfml}";
const SETTLE_MILLISECONDS = 300;

/** `send` passes the command on as it is. */
export type CommandHandler = (
  client: LanguageClient,
  command: string,
  args: unknown[],
  send: () => Promise<unknown>,
) => Promise<unknown>;

export class Server {
  readonly output = vscode.window.createOutputChannel("Wheels");
  apps: App[] = [];
  /** Why there is no server. */
  failure: string | undefined;
  /** Gets each of the server's commands, whoever runs it. */
  onCommand: CommandHandler | undefined;

  private current: LanguageClient | undefined;
  private starting = Promise.resolve();
  private settling: NodeJS.Timeout | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  /** The server's state, the apps or their files have changed. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    const files = vscode.workspace.createFileSystemWatcher(CFML_FILES);
    // Deleting or moving a folder is reported for the folder alone.
    const folders = vscode.workspace.createFileSystemWatcher("**/*", false, true, false);
    const events = [files.onDidChange, folders.onDidCreate, folders.onDidDelete];
    context.subscriptions.push(this.output, this.changed, files, folders);
    for (const event of [...events, vscode.workspace.onDidChangeWorkspaceFolders]) {
      context.subscriptions.push(
        event(() => {
          this.settling ??= setTimeout(() => void this.refresh(), SETTLE_MILLISECONDS);
        }),
      );
    }
  }

  get client(): LanguageClient | undefined {
    return this.current?.isRunning() ? this.current : undefined;
  }

  /** The client once it has started. Without one, the user is told why. */
  async ready(): Promise<LanguageClient | undefined> {
    await this.starting;
    if (!this.client) void this.showFailure();
    return this.client;
  }

  restart(): Promise<void> {
    return (this.starting = this.starting.then(async () => {
      await this.stop();
      this.failure = undefined;
      try {
        await this.start();
      } catch (error) {
        this.failure = error instanceof Error ? error.message : String(error);
        this.output.appendLine(this.failure);
        void this.showFailure();
      }
      await this.refresh();
    }));
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.current = undefined;
    // A server that does not answer is killed, which is all that is wanted here.
    await client?.dispose().catch(() => undefined);
  }

  async refresh(): Promise<void> {
    clearTimeout(this.settling);
    this.settling = undefined;
    this.apps = (await this.client?.sendRequest(appsRequest)) ?? [];
    this.changed.fire();
  }

  private async start(): Promise<void> {
    const binary = await findBinary(this.context);
    this.output.appendLine(`Starting ${binary.path}`);
    const settings = vscode.workspace.getConfiguration("wheels");
    const env = { ...process.env, WHEELS_LSP_LOG: settings.get<string>("server.logLevel") };
    const client: LanguageClient = new LanguageClient(
      "wheels",
      "Wheels",
      { command: binary.path, args: ["lsp"], options: { env } },
      {
        // By name too, because a general CFML extension may give these files a language of its own.
        documentSelector: [
          { scheme: "file", language: "cfml" },
          { scheme: "file", pattern: CFML_FILES },
        ],
        outputChannel: this.output,
        initializationOptions: {
          luceeBuiltIns: settings.get("luceeBuiltIns"),
          checkClosedFiles: settings.get("checkClosedFiles"),
          confirms: true,
        },
        middleware: {
          executeCommand: (command, args, next) =>
            this.onCommand?.(client, command, args, () => next(command, args) as Promise<unknown>),
        },
      },
    );
    this.current = client;
    client.onRequest(confirmRequest, confirm);
    await client.start();
    client.onDidChangeState(({ newState }) => {
      if (client !== this.current) return;
      this.failure = newState === State.Stopped ? "The server has stopped." : undefined;
      void this.refresh();
    });

    const { globalState, extensionPath } = this.context;
    if (binary.isBundled && globalState.get("refreshedFrom") !== extensionPath) {
      await client.sendRequest(refreshUserCopyRequest);
      await globalState.update("refreshedFrom", extensionPath);
    }
  }

  private async showFailure(): Promise<void> {
    const message = `Wheels: ${this.failure ?? "The server is not running."}`;
    const choice = await vscode.window.showErrorMessage(message, "Open Settings", "Try Again");
    if (choice === "Try Again") await this.restart();
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "wheels.server.path");
    }
  }
}
