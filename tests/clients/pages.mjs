// Signs up, in and out, and uses generated pages, at a desktop's width and in the dark at a phone's. axe-core checks each
// page. Arguments: the app's address, Chromium, and a folder for screenshots.
import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium } from "playwright-core";

const [baseURL, executablePath, screenshots] = process.argv.slice(2);
const PASSWORD = "correct horse battery";
const browser = await chromium.launch({ executablePath });

async function visit(device, options) {
  const context = await browser.newContext({ baseURL, ...options });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  const field = (label) => page.getByLabel(label, { exact: true });
  const says = async (text) => assert.match(await page.innerText("main"), text);
  const sessionId = async () => (await context.cookies()).map((cookie) => cookie.value).join();

  async function click(role, name, status = 200) {
    const [response] = await Promise.all([page.waitForNavigation(), page.getByRole(role, { name, exact: true }).last().click()]);
    assert.equal(response.status(), status, `${page.url()}\n${(await page.innerText("body")).slice(0, 1500)}`);
  }

  async function check(name) {
    // In development, Wheels appends its own debug bar.
    await page.addStyleTag({ content: "body > :not(nav, main, .skip) { display: none !important }" });
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate("axe.run()");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), [], name);
    assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), `${name} is too wide`);
    await page.screenshot({ path: `${screenshots}/${device}-${name}.png`, fullPage: true });
  }

  async function enter(button, email, password, status) {
    await field("Email").fill(email);
    await field("Password").fill(password);
    await click("button", button, status);
  }

  const email = `O'Brien@${device}.example.com`;
  await page.goto("/");
  await click("link", "Sign up");
  await check("sign-up");
  await enter("Sign up", email, PASSWORD);
  assert.equal((await page.goto("/admin/samples")).status(), 403);
  await page.goto("/");
  assert.doesNotMatch(await page.innerText("nav"), /Manage/);
  await click("button", "Sign out");

  await enter("Sign in", "admin@example.com", PASSWORD);
  await click("link", "Manage users");
  await check("admin");
  await click("link", "New user");
  await enter("Save", `staff@${device}.example.com`, "short", 422);
  await enter("Save", `staff@${device}.example.com`, "the first password");
  for (const password of ["the second password", ""]) {
    await click("link", "Edit");
    await enter("Save", `staff@${device}.example.com`, password);
  }
  await click("button", "Sign out");
  await enter("Sign in", `staff@${device}.example.com`, "the second password");
  await click("button", "Sign out");

  await page.goto("/tags/new?from=here");
  await check("sign-in");
  await enter("Sign in", email, "a wrong password", 422);
  const before = await sessionId();
  await enter("Sign in", email.toLowerCase(), PASSWORD);
  assert.equal(page.url(), new URL("/tags/new?from=here", baseURL).href);
  assert.notEqual(await sessionId(), before);
  await field("Name").fill(`${device} tag`);
  await click("button", "Save");

  await page.goto("/shelves/new");
  await field("Name").fill(`${device} shelf`);
  await click("button", "Save");
  const label = `${device}${"W".repeat(30)}`;
  await click("link", "Samples");
  await click("link", "New sample");
  await field("Label").fill(label);
  await field("Due").fill("0024-01-01");
  await field("Shelf").selectOption({ label: `${device} shelf` });
  await field(`${device} tag`).check();
  await click("button", "Save", 422);
  assert.equal(await field("Due").getAttribute("aria-invalid"), "true");
  await check("invalid");
  await field("Due").fill("2024-01-01");
  await click("button", "Save");
  assert.equal(await page.title(), `${label} - blog`);
  await says(new RegExp(`${device} tag`));

  await click("link", `${device} shelf`);
  await page.getByText("Delete this shelf").click();
  await says(/1 sample, which you must move or delete first/);
  await check("parent");
  await click("link", "Samples");
  await click("link", "Price");
  await check("list");
  await field("Search samples").fill(`${device.toUpperCase()}w`);
  await click("button", "Search");
  assert.equal(await page.locator("main tbody tr").count(), 1);
  assert.equal(await page.locator("th[aria-sort]").innerText(), "Price", "the search forgot the order");
  await click("link", "Edit");
  await field(`${device} tag`).uncheck();
  await click("button", "Save");
  assert.doesNotMatch(await page.innerText("main dl"), new RegExp(`${device} tag`));
  await page.getByText("Delete this sample").press("Enter");
  await check("delete");
  await click("button", "Yes, delete it");
  await says(/was deleted/);

  await click("button", "Sign out");
  if (device === "phone") {
    for (const status of [422, 422, 422, 422, 422, 429]) await enter("Sign in", email, status === 429 ? PASSWORD : "wrong", status);
  }
  await page.goto("/tags");
  await says(/Sign in first/);
}

try {
  await visit("desktop", { viewport: { width: 1280, height: 760 } });
  await visit("phone", { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
} finally {
  await browser.close();
}
