// One user's first hour, in order: each step starts from what the one before left.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";

import { binary, env, scratch, until } from "./editor";
import { framework, needsEditor, needsWheels } from "./needs";
import { editor, sampleApp, step } from "./steps";

const blog = sampleApp("my blog");
const apps = ["shop", "wiki"].map(sampleApp);
const workspace = path.join(scratch, "two.code-workspace");
const has = (file: string, app = blog) => fs.existsSync(path.join(app, file));
const read = (file: string) => fs.readFileSync(path.join(blog, file), "utf8");

function writeSpec(name: string, cases: string[]): void {
  const block = (start: string, lines: string[], end: string) => [start, ...lines.map((line) => `\t${line}`), end];
  const run = block("function run() {", block(`describe("${name}", () => {`, cases, "});"), "}");
  const text = block('component extends="wheels.WheelsTest" {', run, "}\n").join("\n");
  fs.writeFileSync(path.join(blog, `tests/specs/models/${name}Spec.cfc`), text);
}

function writeWorkspace(settings: object): void {
  fs.writeFileSync(workspace, JSON.stringify({ folders: apps.map((app) => ({ path: app })), settings }));
}

async function expandTests(...labels: string[]): Promise<void> {
  for (const label of labels) {
    const row = editor.testRow(label);
    if ((await row.getAttribute("aria-expanded")) === "false") await row.locator(".monaco-tl-twistie").click();
  }
}

async function runTests(label: string): Promise<void> {
  await editor.testRow(label).hover();
  await editor.testRow(label).locator(".codicon-testing-run-icon").click();
}

before(async () => {
  if (needsEditor) return;
  if (framework) fs.cpSync(framework, path.join(blog, "vendor/wheels"), { recursive: true, dereference: true });
  await editor.start();
});

after(async () => {
  await editor.stop();
  spawnSync(binary, ["engine", "stop"], { cwd: blog, env });
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

step("an untrusted workspace gets the server, but no commands", async () => {
  await editor.open("folder", blog);
  await editor.status("Wheels").locator(".codicon-shield").waitFor();
  await editor.command("Wheels: Migrate Latest");
  await editor.message("only in a trusted workspace").getByRole("button", { name: "Manage Trust" }).click();
  await editor.page.getByRole("button", { name: /^Trust(,|$)/ }).click();
  await editor.page.getByText("You trust this folder").waitFor();
  await editor.status("Wheels").locator(".codicon-check").waitFor();
  await editor.command("View: Close All Editors");
});

step("accepting the offer connects the agents", async () => {
  assert.ok(!has(".mcp.json"));
  // On a slow machine, the offer may have left the screen by now.
  await editor.command("Notifications: Show Notifications");
  await editor.message("Connect coding agents").getByRole("button", { name: "Set Up" }).click();
  await editor.message("Set up Claude Code and OpenCode: the server starts").waitFor();
  await editor.screenshot("setup");
  for (const file of [".mcp.json", ".opencode.json", "opencode.json"]) {
    await editor.page.getByRole("treeitem", { name: file, exact: true }).waitFor();
    assert.match(read(file), /wheels-lsp"/);
    assert.doesNotMatch(read(file), /extensions/);
  }
});

step("the palette checks its input, generates a model and opens it", async () => {
  await editor.command("Notifications: Clear All Notifications");
  await editor.command("Wheels: Generate Model");
  await editor.answer("Generate Model: name", "");
  await editor.page.getByText("This is needed.").first().waitFor();
  await editor.answer("Generate Model: name", "Comment");
  await editor.answer("Generate Model: attributes", "author body:text");
  await editor.choice("string").click();
  await editor.choice("belongs to…").click();
  await editor.screenshot("palette");
  await editor.page.keyboard.press("Enter");
  await editor.choice("Post").click();
  await editor.page.keyboard.press("Enter");
  await editor.activeTab("Comment.cfc").waitFor();
  assert.equal(await editor.page.locator(".tab").count(), 1);
  assert.match(read("app/models/Comment.cfc"), /belongsTo\(.*post/i);
});

step("a code action saves the file and generates the missing model", async () => {
  await editor.openFile("app/views/main/index.cfm");
  await editor.code("<").click();
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.insertText('<cfset tag = model("Tag").create(label="news")>');
  const action = editor.page.locator(".action-widget .monaco-list-row", { hasText: "Generate model Tag" }).first();
  await editor.retry(async () => {
    await editor.page.keyboard.press("Control+.");
    await action.waitFor();
  });
  await editor.screenshot("code-action");
  await editor.page.keyboard.press("Enter");
  await editor.activeTab("Tag.cfc").waitFor();
  assert.ok(has("app/models/Tag.cfc"));
  assert.match(read("app/views/main/index.cfm"), /model\("Tag"\)/);
});

step("a column is completed in an open string, explained, and followed to its migration", async () => {
  await editor.openFile("app/views/posts/show.cfm");
  await editor.code("</cfoutput>").click();
  await editor.page.keyboard.press("Control+End");
  await editor.page.keyboard.insertText('<cfset latest = model("Post").findOne(order="crea');
  await editor.retry(async () => {
    await editor.page.keyboard.press("Control+Space");
    await editor.page.locator(".suggest-widget .monaco-list-row", { hasText: "createdAt" }).click();
  });
  await editor.code('order="createdAt').waitFor();
  await editor.page.keyboard.insertText('")>');
  await editor.goTo(6, 48);
  await editor.retry(async () => {
    await editor.page.keyboard.press("Control+K");
    await editor.page.keyboard.press("Control+I");
    await editor.page.locator(".monaco-hover:visible", { hasText: "Post.createdAt: datetime" }).waitFor();
  });
  await editor.page.keyboard.press("Escape");
  await editor.command("Go to Definition");
  await editor.activeTab("create_posts_table").waitFor();
  await editor.status("Ln 7,").waitFor();
});

step("a lens opens an action's view, and a rename takes the view and the route along", async () => {
  await editor.openFile("app/controllers/Main.cfc");
  await editor.page.locator(".codelens-decoration a", { hasText: "View index.cfm" }).click();
  await editor.code("The app is running").waitFor();

  await editor.openFile("app/controllers/Main.cfc");
  await editor.goTo(3, 15);
  const input = editor.page.locator(".rename-input:visible");
  await editor.retry(async () => {
    await editor.page.keyboard.press("F2");
    await input.fill("welcome");
  });
  await input.press("Enter");
  await until("the moved view", () => has("app/views/main/welcome.cfm") && !has("app/views/main/index.cfm"));
  await editor.command("File: Save All Files");
  await until("the route", () => read("config/routes.cfm").includes('to="main##welcome"'));
  await until("the action", () => read("app/controllers/Main.cfc").includes("function welcome()"));
});

step("the Testing view lists specs, suites and cases, and follows the disk", async () => {
  await editor.command("Testing: Focus on Test Explorer View");
  await expandTests("my blog", "models", "PostSpec.cfc", "Post");
  await editor.testRow("needs a title").waitFor();
  writeSpec("Comment", [
    'it("is saved with its post", () => {',
    '\tvar post = model("Post").create(title="First light");',
    '\tvar comment = model("Comment").new(postId=post.id, author="Ada");',
    "\texpect(comment.save()).toBeTrue();",
    "});",
    'it("needs an author", () => {',
    '\tvar comment = model("Comment").new(postId=1, body="Hello");',
    "\texpect(comment.valid()).toBeFalse();",
    "});",
  ]);
  await expandTests("CommentSpec.cfc", "Comment");
  await editor.testRow("needs an author").waitFor();
});

step("a run that cannot start is an error", async () => {
  await runTests("needs a title");
  await editor.testState("needs a title", "error").waitFor();
}, needsWheels ? false : "needs a machine that cannot run Wheels");

step("the palette migrates", async () => {
  await editor.command("Notifications: Clear All Notifications");
  await editor.command("Wheels: Migrate Latest");
  await editor.message(/3 migrations/).waitFor();
  await editor.status("engine idle").waitFor();
  await editor.openFile("20260101120000_create_posts_table.cfc");
  await editor.page.locator(".codelens-decoration a", { hasText: "Revert (also reverts 2 later migrations)" }).waitFor();
}, needsWheels);

step("one case runs alone, and a failure shows at its line", async () => {
  await runTests("needs a title");
  await editor.testState("needs a title", "passed").waitFor();
  await editor.testState("is valid with a title", "unset").waitFor();

  await editor.openFile("CommentSpec.cfc");
  await runTests("models");
  await editor.testState("is saved with its post", "passed").waitFor();
  await editor.testState("needs an author", "failed").waitFor();
  await editor.testState("is valid with a title", "passed").waitFor();
  await until("the failure beside its line", async () => {
    const line = await editor.code("comment.valid()").boundingBox();
    const failure = await editor.page.locator(".test-error-content-widget").first().boundingBox();
    return Boolean(line && failure && Math.abs(line.y - failure.y) < line.height / 2);
  });
  await editor.command("Notifications: Clear All Notifications");
  await editor.screenshot("testing");
}, needsWheels);

step("a lens changes the state of its own case, and of no other", async () => {
  await editor.command("Problems: Focus on Problems View");
  const failure = editor.page.locator(".markers-panel .monaco-list-row", { hasText: "to be false" });
  await failure.waitFor();
  await editor.command("Test: Clear All Results");
  await editor.page.locator(".codelens-decoration a", { hasText: "Run case" }).first().click();
  await editor.testState("is saved with its post", "passed").waitFor();
  await editor.testState("needs an author", "unset").waitFor();
  assert.equal(await failure.count(), 1);
  await editor.command("View: Toggle Panel Visibility");
}, needsWheels);

step("coverage shows in the gutter", async () => {
  await editor.command("Test: Run All Tests with Coverage");
  await editor.page.getByText("Test Coverage", { exact: true }).waitFor();
  await editor.openFile("app/controllers/Posts.cfc");
  await editor.page.locator(".coverage-deco-gutter").first().waitFor();
  await editor.screenshot("coverage");
}, needsWheels);

step("results show while a run goes on, and it can be cancelled", async () => {
  writeSpec("Endless", ['it("ends", () => { expect(1).toBe(1); });', 'it("loops", () => { while (1) sleep(9); });']);
  await expandTests("EndlessSpec.cfc", "Endless");
  await runTests("Endless");
  await editor.testState("ends", "passed").waitFor();
  await editor.testState("loops", "queued").waitFor();
  await editor.command("Test: Cancel Test Run");
  await editor.testState("Endless", "error").waitFor();
  // The engine runs one job at a time, so this passes only if the loop was really stopped.
  await runTests("controllers");
  await editor.testState("controllers", "passed").waitFor();
}, needsWheels);

step("in a multi-root workspace each app is set up, and the palette asks which", async () => {
  writeWorkspace({});
  editor.configure({
    "wheels.agentSetup": "automatic",
    "security.workspace.trust.enabled": false,
    // As a general CFML extension may: these files get a language that is not ours.
    "files.associations": { "*.cfc": "java" },
  });
  await editor.open("workspace", workspace);
  await editor.status("Wheels: 2 apps").waitFor();
  await until("both set-ups", () => apps.every((app) => has("opencode.json", app)));

  await editor.command("Wheels: Generate Model");
  await editor.choice("wiki").click();
  await editor.answer("Generate Model: name", "Page");
  await editor.answer("Generate Model: attributes");
  await editor.answer("Generate Model");
  await editor.activeTab("Page.cfc").waitFor();
  await editor.page.locator(".codelens-decoration", { hasText: "Generate spec" }).waitFor();
  assert.deepEqual(apps.map((app) => has("app/models/Page.cfc", app)), [false, true]);
});

step("set-up is in the palette too, and a dry run writes nothing", async () => {
  await editor.command("Wheels: Setup (Connect coding agents to this app's MCP server)");
  await editor.choice("cursor").click();
  await editor.page.keyboard.press("Enter");
  await editor.choice("dry run").click();
  await editor.page.keyboard.press("Enter");
  await editor.message("would create .cursor/mcp.json").waitFor();
  assert.ok(apps.every((app) => !has(".cursor", app)));
});

step("a missing server is named", async () => {
  writeWorkspace({ "wheels.server.path": "/nowhere/wheels-lsp" });
  await editor.message('names "/nowhere/wheels-lsp", which is not a program').waitFor();
  await editor.status("Wheels").locator(".codicon-error").waitFor();
});
