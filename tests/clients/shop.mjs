// Uses the generated shop in a real browser. Arguments: the app's address, Chromium, and a folder for screenshots.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const [baseURL, executablePath, screenshots] = process.argv.slice(2);
const TEXT = `<b>"Bold"</b> 'n' &amp; 5%20 #x# é😀`;
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext({ baseURL, viewport: { width: 1000, height: 760 } });
context.setDefaultTimeout(120_000);
const page = await context.newPage();
const field = (label) => page.getByLabel(label, { exact: true });
const details = () => page.locator("main dd").allTextContents();
const fetch = (method, path, options) => context.request.fetch(path, { method, maxRedirects: 0, ...options });
const status = async (...request) => (await fetch(...request)).status();

async function arrived(response, expected, name) {
  await page.waitForLoadState();
  assert.equal(response.status(), expected, `${page.url()}\n${(await page.innerText("body")).slice(0, 1500)}`);
  // In development, Wheels appends its own debug bar.
  const main = page.locator("main");
  assert.equal(await main.locator("b").count(), 0, "markup in a value was not escaped");
  const unlabelled = await main
    .locator("input:not([type=hidden]), select, textarea")
    .evaluateAll((controls) => controls.filter((control) => control.labels.length !== 1).map((control) => control.name));
  assert.deepEqual(unlabelled, []);
  if (name) await page.screenshot({ path: `${screenshots}/${name}.png`, fullPage: true });
}

const open = async (path, expected, name) => arrived(await page.goto(path), expected, name);

async function click(role, label, expected, name) {
  const [response] = await Promise.all([page.waitForNavigation(), page.getByRole(role, { name: label }).first().click()]);
  await arrived(response, expected, name);
}

async function fill(values) {
  for (const [label, value] of Object.entries(values)) await field(label).fill(value);
}

async function createEditDelete(list) {
  await open(list, 200);
  await click("link", "New product", 200);
  await fill({ Name: TEXT, Price: "9.9", Description: `${TEXT}\n</textarea>`, Released: "2030-01-31", Sku: "A-1" });
  await field("Status").selectOption("live");
  await field("Category").selectOption({ label: "<b>Tools</b>" });
  await field("Active").check();
  await click("button", "Save", 200, "show");
  const shown = [TEXT, "9.90", "live", "<b>Tools</b>", `${TEXT}\n</textarea>`, "Yes", "2030-01-31", "A-1"];
  assert.deepEqual(await details(), shown);
  const address = page.url();

  await open(list, 200, "index");
  assert.deepEqual((await page.locator("main tbody td").allTextContents()).slice(0, 4), shown.slice(0, 4));
  await click("link", "Edit", 200, "edit");
  await field("Name").fill(`${await field("Name").inputValue()}!`);
  await field("Active").uncheck();
  await click("button", "Save", 200);
  assert.deepEqual(await details(), shown.with(0, `${TEXT}!`).with(5, "No"));

  await page.getByText("Delete this product").click();
  await click("button", "Yes, delete it", 200);
  assert.match(await page.innerText("main"), /was deleted/);
  await open(address, 404, "missing");
}

async function otherPages() {
  await open("/categories/new", 200);
  await fill({ Name: "<b>Tools</b>" });
  await click("button", "Save", 422, "invalid");
  assert.match(await page.locator("main [role=alert]").innerText(), /already been taken/);
  assert.equal(await field("Name").inputValue(), "<b>Tools</b>");

  await open("/orders/new", 200);
  await fill({ Placed: "2030-01-31T09:30", Opens: "08:15", Contact: "a@example.com", Pages: "12", Password: "hush-1" });
  await click("button", "Save", 200);
  await click("link", "Edit", 200);
  assert.doesNotMatch(await page.innerHTML("main"), /hush/);
  await click("button", "Save", 200);
  assert.deepEqual(await details(), ["2030-01-31 09:30:00", "08:15:00", "a@example.com", "12"]);

  for (const list of ["/order-items", "/salespeople", "/equipment", "/staff/clients", "/statuses", "/image", "/faqs"]) {
    await open(list, 200);
    await click("link", /^New /, 200);
    await click("link", "Back to the list", 200);
  }
  await open("/products", 200);
  await click("link", "Next", 200, "second-page");
  assert.equal(await page.locator("main tbody tr").count(), 5);
  for (const number of ["0", "x", "999"]) await open(`/products?page=${number}`, 200);
  for (const key of ["999", "x", "1,2", "99999999999"]) assert.equal(await status("GET", `/products/${key}`), 404, key);

  await fetch("POST", "/products/1", { form: { _method: "delete" } });
  assert.equal(await status("GET", "/api.products/delete?key=1"), 404);
  assert.equal(await status("GET", "/products/1"), 200, "a request without the CSRF token deleted the record");
}

async function api() {
  const list = await (await fetch("GET", "/api/products")).json();
  assert.deepEqual([list.length, list[0].name, list[0].price, list[0].released], [30, "Product 1", 1.1, null]);

  const sent = { name: TEXT, price: 9.9, active: true, released: "2030-01-31", sku: "007" };
  const created = await fetch("POST", "/api/products", { data: { ...sent, id: 999, deletedAt: "2020-01-01" } });
  assert.equal(created.status(), 201);
  const { id, createdAt, updatedAt, ...product } = await created.json();
  assert.deepEqual(product, { ...sent, status: "draft", categoryId: null, description: null });
  assert.ok(id < 999 && Date.parse(createdAt));

  const address = `/api/products/${id}`;
  const updated = await (await fetch("PATCH", address, { data: { product: { active: false, price: null } } })).json();
  assert.deepEqual([updated.active, updated.price], [false, null]);
  const invalid = await fetch("PUT", address, { data: { name: "" } });
  assert.deepEqual([invalid.status(), (await invalid.json()).errors[0].property], [422, "name"]);
  for (const data of [{}, { name: { a: 1 } }, [1]]) assert.equal(await status("POST", "/api/products", { data }), 400);
  const fromAForm = { form: { _method: "delete" }, headers: { Origin: "null" } };
  assert.equal(await status("POST", address, fromAForm), 415);
  assert.deepEqual([await status("DELETE", address), await status("GET", address)], [204, 404]);
}

try {
  await otherPages();
  await api();
  await createEditDelete("/products");
  for (const path of ["/admin/products", "/admin/products/1"]) await open(path, 403);
  await context.addCookies([{ name: "admitted", value: "1", url: baseURL }]);
  await createEditDelete("/admin/products");
} finally {
  await browser.close();
}
