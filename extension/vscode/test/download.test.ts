// The VSIX of scripts/package, which WHEELS_LSP_VSIX names. scripts/test-downloads runs this on a bare machine.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";

import { checkout, env, extensions, scratch, until } from "./editor";
import { editor, step } from "./steps";

interface Report {
  ok: boolean;
  value?: string;
  url?: string;
  passed?: number;
  migrated?: unknown[];
}

const vsix = process.env.WHEELS_LSP_VSIX ?? "";
const folder = path.join(scratch, "empty");
const shop = path.join(folder, "shop");
const copy = path.join(scratch, "home/bin/wheels-lsp");

/** Makes the calls with an official MCP client, on the program that setup wrote into Claude Code's file. */
function agent(...calls: [name: string, args: object][]): Report[] {
  const file = fs.readFileSync(path.join(shop, ".mcp.json"), "utf8");
  const { command } = (JSON.parse(file) as { mcpServers: { wheels: { command: string } } }).mcpServers.wheels;
  const json = JSON.stringify(calls.map(([name, args]) => ({ name, arguments: args })));
  const client = [path.join(checkout, "tests/clients/mcp.mjs"), command, "modern", json];
  const output = execFileSync(process.execPath, client, { cwd: shop, env, encoding: "utf8" });
  const reports = (JSON.parse(output) as { results: { structuredContent: Report }[] }).results;
  for (const { structuredContent } of reports) assert.ok(structuredContent.ok, JSON.stringify(structuredContent));
  return reports.map(({ structuredContent }) => structuredContent);
}

function javaOfEngine(): string {
  return agent(["eval", { code: "server.system.properties['java.home']" }])[0]?.value ?? "";
}

/** The same VSIX under a later version, with one more file in its bundle. */
function laterVsix(): string {
  const later = path.join(scratch, "later/later.vsix");
  const cwd = path.dirname(later);
  const manifests = ["extension.vsixmanifest", "extension/package.json"];
  const added = "extension/bin/wheels-lsp-bundle/later";
  fs.cpSync(vsix, later);
  execFileSync("unzip", [later, ...manifests], { cwd });
  for (const file of manifests.map((name) => path.join(cwd, name))) {
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/(<Identity .*Version=|"version": )"\d+/, '$1"99'));
  }
  fs.mkdirSync(path.dirname(path.join(cwd, added)), { recursive: true });
  fs.writeFileSync(path.join(cwd, added), "");
  execFileSync("zip", [later, ...manifests, added], { cwd });
  return later;
}

before(async () => {
  // Otherwise VS Code takes PATH from a login shell, which would bring Java back.
  env.VSCODE_CLI = "1";
  fs.mkdirSync(folder);
  await editor.start(vsix);
  editor.configure({ "security.workspace.trust.enabled": false, "wheels.agentSetup": "automatic" });
  await editor.load("folder", folder);
});

after(async () => {
  await editor.stop();
  for (const command of ["serve", "engine"]) spawnSync(copy, [command, "stop"], { cwd: shop, env });
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

step("the editor creates, scaffolds, migrates, tests and serves an app", async () => {
  await editor.command("Wheels: Create App");
  await editor.answer("Create App: name", "shop");
  await editor.answer("Create App");
  await until("the agents' files", () => fs.existsSync(path.join(shop, ".mcp.json")));
  await editor.command("Wheels: Generate Scaffold");
  await editor.answer("Generate Scaffold: name", "Post");
  await editor.answer("Generate Scaffold: attributes", "title:string");
  await editor.answer("Generate Scaffold");
  await editor.activeTab("Post.cfc").waitFor();
  await editor.command("Wheels: Migrate Latest");
  await editor.message("Applied 1 migration").waitFor();

  await editor.command("Testing: Focus on Test Explorer View");
  await editor.testRow("shop").waitFor();
  await editor.command("Test: Run All Tests");
  await editor.testState("shop", "passed").waitFor();

  await editor.command("Wheels: Serve Start");
  await editor.answer("Serve Start");
  const address = /127\.0\.0\.1:\d+/.exec(await editor.status("127.0.0.1:").innerText())?.[0] ?? "";
  assert.match(await (await fetch(`http://${address}/posts`)).text(), /<h1>Posts<\/h1>/);
  assert.ok(javaOfEngine().startsWith(extensions), "the agent shares the engine that the editor started");
  agent(["serve", { arg1: "stop" }]);
});

step("after an update, and with the old folder gone, the agent does the same on the new bundle", async () => {
  const [old = ""] = fs.readdirSync(extensions).filter((name) => name.includes("wheels-lsp"));
  const pointer = () => fs.readFileSync(`${copy}-bundle`, "utf8");
  const first = pointer();
  editor.install(laterVsix());
  fs.rmSync(path.join(extensions, old), { recursive: true });
  assert.ok(javaOfEngine().startsWith(path.dirname(copy)), "the agent works before the new version has run");

  await editor.open("folder", shop);
  await until("the new bundle", () => pointer() !== first);
  execFileSync(copy, ["engine", "stop"], { cwd: shop, env });
  assert.ok(fs.existsSync(path.join(javaOfEngine(), "../later")));

  const [, migrated, tested, served] = agent(
    ["generate", { arg1: "scaffold", arg2: "Note", arg3: "text:string" }],
    ["migrate", {}],
    ["test", {}],
    ["serve", {}],
  );
  assert.equal(migrated?.migrated?.length, 1);
  assert.ok(tested?.passed);
  assert.match(await (await fetch(`${served?.url ?? ""}/notes`)).text(), /<h1>Notes<\/h1>/);
  agent(["create", { arg1: "app", arg2: "second" }]);
});
