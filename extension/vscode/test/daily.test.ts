// What one does all day: typing, looking things up, and previewing changes. No step runs CFML.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { scratch, until } from "./editor";
import { needsEditor, needsStarterApp, starterApp } from "./needs";
import { editor, sampleApp, step } from "./steps";

const SETTINGS = { "wheels.agentSetup": "never", "security.workspace.trust.enabled": false };
/** At a line's end, so that a list which is going to open has done so before Enter. */
const HESITATION = 250;
const STARTER_FILES = ["app/models/Role.cfc", "app/views/admin/users/edit.cfm", "app/events/onrequeststart.cfm"];
/** Lines that end where a list could open. */
const AWKWARD = `component extends="Controller" {
function index() {
posts = model("Post").findAll(
where="id > 1",
order="title"
);
options = {
a: 1,
b: true
};
if (options.b)
total = post
else
total = 0; // the model
}
}`;

const blog = sampleApp("blog");
const has = (file: string) => fs.existsSync(path.join(blog, file));
const read = (file: string) => fs.readFileSync(path.join(blog, file), "utf8");

function write(file: string, text: string): void {
  fs.writeFileSync(path.join(blog, file), text);
}

/** Types a new file key by key, and returns what is saved. */
async function typeFile(file: string, text: string): Promise<string> {
  write(file, "");
  await editor.openFile(file);
  await editor.page.locator(".editor-instance .view-lines").click();
  for (const line of text.split(/\r?\n/)) {
    // The editor moves a closer to the left only once it has coloured the line before.
    if (/^\s*([)}]|<\/)/.test(line)) await sleep(HESITATION);
    await editor.page.keyboard.type(line.trim());
    await sleep(HESITATION);
    await editor.page.keyboard.press("Enter");
  }
  await editor.page.keyboard.press("Control+S");
  await until("the saved file", () => read(file) !== "");
  return read(file);
}

/** The editor closes a bracket that stays open at a line's end, and those closers gather after what was typed. */
function assertTyped(result: string, text: string): void {
  const lines = (all: string) => all.split(/\r?\n/).map((line) => line.trim());
  const [typed, got] = [lines(text), lines(result)];
  assert.deepEqual(got.slice(0, typed.length), typed);
  assert.match(got.slice(typed.length).join(""), /^[)\]}"']*$/);
}

before(async () => {
  if (needsEditor) return;
  write("app/views/posts/_related.cfm", "<cfoutput>#linkTo(route='postsNew', text='Write')#</cfoutput>\n");
  await editor.start();
  editor.configure(SETTINGS);
  await editor.open("folder", blog);
});

after(async () => {
  await editor.stop();
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

step("Problems holds a closed file's finding until the file is mended", async () => {
  await editor.status("· engine stopped · not served").waitFor();
  await editor.command("Problems: Focus on Problems View");
  const problem = editor.page.locator(".markers-panel .monaco-list-row", { hasText: "no route named `postsNew`" });
  await problem.waitFor();
  write("app/views/posts/_related.cfm", "<cfoutput>#linkTo(route='posts', text='Write')#</cfoutput>\n");
  await problem.waitFor({ state: "detached" });
  await editor.command("View: Toggle Panel Visibility");
});

step("the side view lists, filters and leads to the source", async () => {
  await editor.command("View: Show Wheels");
  await editor.sideRow("GET /posts/[key]").click();
  await editor.activeTab("routes.cfm").waitFor();
  await editor.sideRow("create_posts_table").waitFor();

  await editor.command("Wheels: Filter Models");
  await editor.answer("Filter models", "post title");
  await editor.sideRow("title").click();
  await editor.activeTab("create_posts_table").waitFor();
  assert.equal(await editor.sideRow("createdAt").count(), 0);
  await editor.command("Wheels: Filter Models");
  await editor.answer("Filter models");
});

step("script, tags, HTML and Wheels' names each have their colour", async () => {
  await editor.openFile("app/controllers/Posts.cfc");
  await editor.page.locator(".codelens-decoration a", { hasText: "Open in browser" }).first().waitFor();
  await until("the colours of script", async () => {
    const colours = await Promise.all([/^function$/, /^Post$/, /^"$/].map((word) => editor.colourOf(word)));
    return new Set(colours).size === colours.length;
  });
  await editor.screenshot("side-view");

  await editor.openFile("app/views/posts/index.cfm");
  await until("the colours of a view", async () => {
    const colours = await Promise.all([/^cfoutput$/, /^query$/, /^linkTo$/].map((word) => editor.colourOf(word)));
    return new Set(colours).size === colours.length;
  });
});

step("a comment is toggled in the form that its place needs", async () => {
  write("app/views/posts/mixed.cfm", "<p>Hello</p>\n<cfscript>\n\tx = 1;\n</cfscript>\n");
  await editor.openFile("app/views/posts/mixed.cfm");
  await until("the colours", async () => (await editor.colourOf(/^1$/)) !== (await editor.colourOf(/^Hello$/)));
  for (const line of [1, 3]) {
    await editor.goTo(line, 2);
    await editor.page.keyboard.press("Control+/");
  }
  await editor.page.keyboard.press("Control+S");
  const expected = "<!--- <p>Hello</p> --->\n<cfscript>\n\t// x = 1;\n</cfscript>\n";
  await until("both comments", () => read("app/views/posts/mixed.cfm") === expected);
});

step("Enter changes nothing that was typed, and Tab completes", async () => {
  const result = await typeFile("app/controllers/Awkward.cfc", AWKWARD);
  assertTyped(result, AWKWARD);
  assert.match(result, /\{\n[ \t]+\w/);
  assert.match(result, /^([ \t]+)posts = .*\n.*\n.*\n\1\);$/m, "a closing parenthesis lines up with its call");
  await editor.screenshot("typed");

  await editor.goTo(2, 99);
  await editor.page.keyboard.type('\nmodel("Post").findAll(');
  await editor.page.locator(".parameter-hints-widget.visible").waitFor();
  await editor.page.keyboard.type("inc", { delay: HESITATION });
  await editor.page.locator(".suggest-widget .monaco-list-row", { hasText: "includeSoftDeletes" }).waitFor();
  await editor.page.keyboard.press("Tab");
  await editor.code("findAll(include=)").waitFor();
  await editor.command("File: Revert File");
});

step("whole files of the starter app come out as they were typed", async () => {
  for (const file of STARTER_FILES) {
    const text = fs.readFileSync(path.join(starterApp ?? "", file), "utf8").trim();
    const copy = file.endsWith(".cfc") ? file : `app/views/posts/typed_${path.basename(file)}`;
    assertTyped(await typeFile(copy, text), text);
  }
}, needsStarterApp);

step("a dry run is a diff, which can then be applied", async () => {
  await editor.command("View: Close All Editors");
  await editor.command("Wheels: Generate Route");
  await editor.answer("Generate Route: name", "tags");
  await editor.choice("dry run").click();
  await editor.page.keyboard.press("Enter");
  await editor.page.locator(".multiDiffEditor .editor.modified .view-line", { hasText: '"tags"' }).waitFor();
  await editor.page.locator(".multiDiffEditor .line-insert").first().waitFor();
  assert.doesNotMatch(read("config/routes.cfm"), /tags/);
  await editor.screenshot("dry-run");
  await editor.message("Dry run").getByRole("button", { name: "Apply" }).click();
  await until("the route", () => read("config/routes.cfm").includes('"tags"'));
});

step("destroy offers what there is, and names the files that would go", async () => {
  await editor.command("Wheels: Destroy (Delete what a generator wrote)");
  await editor.choice("model").click();
  await editor.choice("Post").click();
  const dialog = editor.page.locator(".monaco-dialog-box", { hasText: "Delete app/models/Post.cfc" });
  await dialog.waitFor();
  await editor.screenshot("destroy");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  assert.ok(has("app/models/Post.cfc"));
});

step("a listing opens as a document, and a refusal speaks of options", async () => {
  await editor.command("Wheels: Routes (List the app's routes)");
  await editor.answer("Routes (List the app's routes): filter");
  await editor.code("posts#index").waitFor();

  await editor.command("Wheels: Generate View");
  await editor.choice("Posts").click();
  await editor.answer("Generate View: action", "show");
  await editor.answer("Generate View");
  await editor.message("use the option “force”").getByRole("button", { name: "Retry with “force”" }).waitFor();
  await editor.screenshot("listing");

  await editor.command("Preferences: Toggle between Light/Dark Themes");
  await editor.command("Notifications: Clear All Notifications");
  await editor.openFile("app/views/layout.cfm");
  await editor.page.locator(".monaco-workbench.vs").waitFor();
  await editor.screenshot("light");
});
