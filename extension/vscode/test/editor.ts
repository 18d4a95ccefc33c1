// Real VS Code (code-server in Chromium) with the built VSIX installed, worked as a user works it.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import which from "which";

/** It only keeps a broken test from hanging. */
const PATIENCE = Number(process.env.PATIENCE ?? 180_000);
const ONE_TRY = 10_000;
const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.reduceMotion": "on",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "remote.autoForwardPorts": false,
  "telemetry.telemetryLevel": "off",
  "extensions.autoUpdate": false,
  "extensions.autoCheckUpdates": false,
  "chat.disableAIFeatures": true,
  "security.workspace.trust.startupPrompt": "never",
};

export const checkout = path.resolve(__dirname, "../../..");
export const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "wheels-")));
export const extensions = path.join(scratch, "extensions");
export const binary = path.resolve(process.env.WHEELS_LSP_BINARY ?? path.join(checkout, "target/debug/wheels-lsp"));
export const env: NodeJS.ProcessEnv = {
  ...process.env,
  PATH: [path.join(checkout, "target/tools/bin"), process.env.PATH].join(path.delimiter),
  EXTENSIONS_GALLERY: "{}",
  XDG_DATA_HOME: scratch,
  XDG_CONFIG_HOME: scratch,
  WHEELS_LSP_HOME: path.join(scratch, "home"),
  // A process that outlasts a test fills this folder.
  WHEELS_LSP_PREPARED: path.join(checkout, "target/tmp/prepared"),
  // A dev server on the usual port may be somebody's.
  WHEELS_LSP_SERVER_URL: "none",
};

const find = (name: string) => which.sync(name, { path: env.PATH, nothrow: true }) ?? undefined;
export const codeServer = find("code-server");
export const browser = find("chromium") ?? find("google-chrome");
export const java = find(path.join(process.env.JAVA_HOME ?? "/", "bin/java")) ?? find("java");

export async function until(what: string, happened: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!(await happened())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(100);
  }
}

function buildVsix(): string {
  const vsix = path.join(scratch, "wheels.vsix");
  execFileSync("npm", ["run", "package", "--", "--binary", binary, "--out", vsix], { cwd: path.dirname(__dirname) });
  return vsix;
}

export class Editor {
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;
  private address = "";
  page!: Page;

  /** With the VSIX that is given, or else one that holds only the debug build. */
  async start(vsix = buildVsix()): Promise<void> {
    this.install(vsix);
    this.configure({});

    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const local = ["--auth", "none", "--bind-addr", "127.0.0.1:0"];
    this.server = spawn("code-server", ["--extensions-dir", extensions, ...offline, ...local], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    let log = "";
    this.server.stdout?.on("data", (chunk: Buffer) => (log += chunk.toString()));
    await until("code-server", () => Boolean((this.address = /listening on (http\S+)/.exec(log)?.[1] ?? "")));

    this.browser = await chromium.launch({
      executablePath: browser,
      args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1366, height: 768 } });
    this.page.setDefaultTimeout(PATIENCE);
  }

  install(vsix: string): void {
    execFileSync("code-server", ["--extensions-dir", extensions, "--install-extension", vsix], { env, stdio: "pipe" });
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
  }

  configure(settings: object): void {
    const file = path.join(scratch, "code-server/User/settings.json");
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  }

  async open(kind: "folder" | "workspace", location: string): Promise<void> {
    const firstFile = this.page.locator(".explorer-folders-view .monaco-list-row").first();
    await this.load(kind, location);
    try {
      await firstFile.waitFor({ timeout: PATIENCE / 4 });
    } catch {
      // In a browser, VS Code now and then opens a workspace without its folders, and stays so.
      await this.load(kind, location);
      await firstFile.waitFor();
    }
  }

  /** Like `open`, but it does not wait for any file to be listed. */
  async load(kind: "folder" | "workspace", location: string): Promise<void> {
    await this.page.goto(`${this.address}?${kind}=${encodeURIComponent(location)}`);
  }

  /** Runs an entry of the command palette. */
  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async openFile(name: string): Promise<void> {
    await this.quickOpen(name, path.basename(name));
    await this.activeTab(path.basename(name)).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.retry(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
      await this.page.keyboard.press("Enter");
      await this.status(`Ln ${line}, `).waitFor();
    });
  }

  /** Fills the prompt that has this title, and confirms it. */
  async answer(title: string, text = ""): Promise<void> {
    await this.prompt(title).fill(text);
    await this.page.keyboard.press("Enter");
  }

  prompt(title: string): Locator {
    return this.page
      .locator(".quick-input-widget", { has: this.page.getByText(title, { exact: true }) })
      .locator(".quick-input-box input");
  }

  choice(label: string): Locator {
    return this.page
      .locator(".quick-input-list .monaco-list-row", { has: this.page.getByText(label, { exact: true }) })
      .first();
  }

  message(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item:visible", { hasText: text }).first();
  }

  status(text: string): Locator {
    return this.page.locator(".statusbar-item", { hasText: text }).first();
  }

  activeTab(name: string): Locator {
    return this.page.locator(".tab.active", { hasText: name });
  }

  code(text: string): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  /** Of the first piece of code that is just this. */
  colourOf(piece: RegExp): Promise<string> {
    const token = this.page.locator(".editor-instance .view-line span span", { hasText: piece }).first();
    return token.evaluate((element) => getComputedStyle(element).color);
  }

  /** A row of the Wheels side bar. */
  sideRow(label: string): Locator {
    return this.page.locator(".sidebar .monaco-list-row", { has: this.page.getByText(label, { exact: true }) }).first();
  }

  /** A row of the Testing view. */
  testRow(label: string): Locator {
    return this.page.locator(`.test-explorer .monaco-list-row[aria-label^="${label} ("]`).first();
  }

  testState(label: string, state: "unset" | "queued" | "passed" | "failed" | "error"): Locator {
    return this.testRow(label).locator(`.codicon-testing-${state}-icon`);
  }

  /** Repeats actions that a busy editor may drop or interrupt, until they get through. */
  async retry(actions: () => Promise<void>): Promise<void> {
    const deadline = Date.now() + PATIENCE;
    this.page.setDefaultTimeout(ONE_TRY);
    try {
      for (;;) {
        try {
          await actions();
          return;
        } catch (error) {
          if (Date.now() > deadline) throw error;
        }
      }
    } finally {
      this.page.setDefaultTimeout(PATIENCE);
    }
  }

  async screenshot(name: string): Promise<void> {
    await this.page.mouse.move(0, 0);
    await this.page.screenshot({ path: path.join(checkout, "target/screenshots", `${name}.png`) });
  }

  private async quickOpen(typed: string, label: string): Promise<void> {
    await this.retry(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed);
      await this.choice(label).click();
    });
  }
}
