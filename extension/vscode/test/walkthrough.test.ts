// The walkthrough, from an empty folder to a page, in an editor that has never been started before.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";

import { binary, env, scratch } from "./editor";
import { framework, needsEditor, needsWheels } from "./needs";
import { editor, step } from "./steps";

const folder = path.join(scratch, "empty");
const shop = path.join(folder, "shop");

const item = (title: string) => editor.page.locator(".getting-started-step", { hasText: title });
const tick = (title: string) => item(title).locator(".complete");

async function press(title: string): Promise<void> {
  await item(title).locator(".step-title").click();
  await item(title).locator(".monaco-button").click();
}

before(async () => {
  if (needsEditor || needsWheels) return;
  env.WHEELS_FRAMEWORK_PATH = framework;
  fs.mkdirSync(folder);
  await editor.start();
  editor.configure({ "wheels.agentSetup": "never", "security.workspace.trust.enabled": false });
  await editor.load("folder", folder);
});

after(async () => {
  await editor.stop();
  for (const command of ["serve", "engine"]) spawnSync(binary, [command, "stop"], { cwd: shop, env });
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

step("the side bar of an empty folder leads to the walkthrough, which creates an app", async () => {
  await editor.page.locator('.activitybar a[aria-label^="Wheels"]').click();
  await editor.page.getByText("Open the walkthrough").click();
  await press("Create an app");
  await editor.answer("Create App: name", "shop");
  await editor.answer("Create App");
  await tick("Create an app").waitFor();
}, needsWheels);

step("a step is ticked when its command has worked, and an enum is asked for its values", async () => {
  await press("Generate a scaffold");
  await editor.answer("Generate Scaffold: name", "Post");
  await editor.answer("Generate Scaffold: attributes", "title:string status");
  await editor.answer("Generate Scaffold: attributes: type of status", "enum");
  await editor.answer("Generate Scaffold: attributes: values of status", "draft, live");
  assert.equal(await tick("Generate a scaffold").count(), 0);
  await editor.answer("Generate Scaffold");
  await editor.code('values="draft,live"').waitFor();

  await editor.page.locator(".tab", { hasText: /Welcome|Walkthrough/ }).click();
  await press("Create its table");
  await tick("Generate a scaffold").waitFor();
  await tick("Create its table").waitFor();
}, needsWheels);

step("the last step serves the app and opens it", async () => {
  const opening = editor.page.context().waitForEvent("page");
  await press("See it in the browser");
  const opened = await opening;
  await opened.waitForURL(/^http/);
  const address = opened.url();
  await opened.close();
  await tick("See it in the browser").waitFor();

  // code-server turns the address into one of its proxy, which these tests leave off.
  const port = /\/proxy\/(\d+)/.exec(address)?.[1] ?? new URL(address).port;
  await editor.status(`127.0.0.1:${port}`).waitFor();
  assert.match(await (await fetch(`http://127.0.0.1:${port}/posts`)).text(), /<h1>Posts<\/h1>/);
  await editor.status("engine idle").waitFor();
  await editor.screenshot("walkthrough");
}, needsWheels);
