// Works on the sample app with its page open in a real browser. Arguments: the address of `serve`, Chromium, and the
// binary. The page is opened once for each address, and must refresh itself after that.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { chromium } from "playwright-core";

const [baseURL, executablePath, binary] = process.argv.slice(2);
const run = (...tokens) => execFileSync(binary, tokens);
function edit(path, old, replacement) {
  const text = readFileSync(path, "utf8");
  assert.ok(text.includes(old), `${path} lacks ${old}`);
  writeFileSync(path, text.replace(old, replacement));
}

const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ baseURL });
page.setDefaultTimeout(120_000);
const sees = (text) => page.getByText(text).first().waitFor();

await page.goto("/notes");
await page.locator("#wheels-lsp-error").waitFor();
run("generate", "scaffold", "Note", "title:string");
await page.getByRole("link", { name: /^app\/controllers\/Notes\.cfc:\d+$/ }).waitFor();
assert.match(await page.locator("#wheels-lsp-error a").first().getAttribute("href"), /^vscode:\/\/file\/.*Notes\.cfc:\d+$/);
run("migrate");
await page.getByRole("link", { name: "New note" }).click();

// The form's token is that of a session which outlasts a new start of the app.
await page.getByLabel("Title").fill("First");
await page.route("**/__wheels-lsp/version", (route) => route.abort());
edit("app/models/Note.cfc", "function config", "function shout() { return uCase(this.title) & '!'; }\nfunction config");
await page.getByRole("button").first().click();
await page.waitForURL("**/notes/1");
await page.unroute("**/__wheels-lsp/version");

edit("app/views/notes/show.cfm", "<h1>", "<p>#note.shout()#</p><h1>");
await sees("FIRST!");
edit("app/models/Note.cfc", "'!'", "'?'");
await sees("FIRST?");

await page.goto("/all/of/my/notes");
await page.locator("#wheels-lsp-error").waitFor();
edit("config/routes.cfm", "mapper()", 'mapper().get(name="all", pattern="all/of/my/notes", to="notes##index")');
await page.getByRole("link", { name: "New note" }).waitFor();

edit("config/settings.cfm", "</cfscript>", "nothing();</cfscript>");
await page.getByRole("link", { name: /^config\/settings\.cfm:\d+$/ }).waitFor();
edit("config/settings.cfm", "nothing();", "");
await page.getByRole("link", { name: "New note" }).waitFor();
await browser.close();
