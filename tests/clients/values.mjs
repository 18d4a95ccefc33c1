// Sends awkward values of each type through a generated form and a generated API. Each must come back equal, or be
// refused with 4xx and leave nothing behind. Argument: the app's address.
import assert from "node:assert/strict";
import { request } from "playwright-core";

const client = await request.newContext({ baseURL: process.argv[2], timeout: 120_000 });
const fetch = (method, path, options) => client.fetch(path, { method, maxRedirects: 0, ...options });

let seed = 18;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const pick = (items) => items[random(items.length)];
const digits = (count) => Array.from({ length: count }, () => random(10)).join("");
const PIECES = ["'", '"', "#", "%", "\\", " AND ", "<b>", "&amp;", "é", "😀", " ", ",", "(", ")", "?", "1/2", "null", "0"];
const text = () => `x${Array.from({ length: 1 + random(5) }, () => pick(PIECES)).join("")}x`;
const two = (below) => String(random(below)).padStart(2, "0");
const day = () => `${1000 + random(9000)}-${two(14)}-${two(33)}`;
const clock = () => `${two(26)}:${two(62)}:${two(62)}`;

/** For each column: values that must be stored, values that must be refused, and a maker of ones that may be either. */
const COLUMNS = {
  label: [["May 5", "1/2", "10:30", "1.2.3", "007", "1e5", "yes", "null", " a ", "<script>", "o'b AND 1=1"], ["x".repeat(41), "a\0b"], text],
  body: [["2030-01-31", "{ts '2030-01-31 00:00:00'}", "\r\na\r\nb", "<meta> é😀"], [], text],
  amount: [["0", "-2147483647"], ["2147483648", "1.5", "abc", "1,000", "true"], () => digits(1 + random(11))],
  views: [["5551234567"], ["9223372036854775808"], () => pick(["9", "-9"]) + digits(13 + random(6))],
  price: [["199999.99", "-0.01"], ["1e39", "0.001", "1000000"], () => `${digits(1 + random(7))}.${digits(1 + random(3))}`],
  ratio: [["0.1", "-2.5"], ["NaN", "1e999"], () => `${digits(1 + random(8))}.${digits(1 + random(8))}e-${random(20)}`],
  gift: [["1", "0"], ["5", "maybe"], () => pick(["1", "0"])],
  due: [["2024-02-29", "1969-12-31"], ["banana", "2023-02-30", "0024-01-01", "1/2"], day],
  opens: [["00:00:00", "23:59:59"], ["24:00:00", "noon"], clock],
  seen: [["2030-01-31T09:30:00"], ["2030-01-31T25:00:00"], () => `${day()}T${clock()}`],
  state: [["01", "1", "yes", "true"], ["YES", "1.0"], text],
  shelfId: [["1"], ["999", "1 OR 1=1"], () => digits(3)],
  action: [["delete"], [], text],
  format: [["xml"], [], text],
  route: [["root"], [], text],
};
const NUMBERS = ["amount", "views", "price", "ratio", "shelfId"];

/** A number as its digits and its power of ten, so that none is lost to JavaScript's own. */
function exact(number) {
  const parts = /^(-?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(number);
  if (!parts) return number;
  const [, sign, whole, fraction = "", power = "0"] = parts;
  const all = (whole + fraction).replace(/^0+/, "");
  const significant = all.replace(/0+$/, "");
  return significant && `${sign}${significant}e${Number(power) - fraction.length + all.length - significant.length}`;
}

const parse = (json) => JSON.parse(json.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (all, number) => (number ? `"${number}"` : all)));
const stored = async (id) => parse(await (await fetch("GET", `/api/samples/${id}`)).text());
const comparable = (column, value) =>
  NUMBERS.includes(column) ? exact(value) : column === "gift" ? String(Number(value)) : value;

const token = /name="authenticityToken"[^>]* value="([^"]+)"/.exec(await (await fetch("GET", "/samples/new")).text())[1];
const byForm = (path, column, value, more) =>
  fetch("POST", path, { form: { authenticityToken: token, [`sample[${column}]`]: value, ...more } });
const asJson = (column, value) => ({
  headers: { "Content-Type": "application/json" },
  data: Buffer.from(`{"${column}": ${NUMBERS.includes(column) && /^-?[1-9]\d*(\.\d+)?$/.test(value) ? value : JSON.stringify(value)}}`),
});

assert.equal((await fetch("POST", "/api/shelves", { data: { name: "o'brien@example.com" } })).status(), 201);
const edited = (await (await fetch("POST", "/api/samples", { data: { label: "edited" } })).json()).id;
const WAYS = [
  (column, value) => byForm("/samples", column, value),
  (column, value) => fetch("PATCH", `/api/samples/${edited}`, asJson(column, value)),
  (column, value) => fetch("POST", "/api/samples", asJson(column, value)),
  (column, value) => byForm(`/samples/${edited}`, column, value, { _method: "patch" }),
];

const tally = { stored: 0, refused: 0 };
let created = 1;
for (const [column, [good, bad, make]] of Object.entries(COLUMNS)) {
  for (const value of [...good, ...bad, make(), make(), make()]) {
    const first = random(2) * 2;
    for (const way of [first, first + 1]) {
      const response = await WAYS[way](column, value);
      const about = `${column} = ${JSON.stringify(value)} in way ${way}: ${response.status()} ${(await response.text()).replace(/\s+/g, " ").slice(0, 600)}`;
      if (response.status() >= 400) {
        assert.ok(response.status() === 422 && !good.includes(value), about);
        tally.refused++;
        continue;
      }
      assert.ok(!bad.includes(value), about);
      const id = way === 0 ? response.headers().location.split("/").pop() : way === 2 ? (await response.json()).id : edited;
      assert.equal(comparable(column, (await stored(id))[column]), comparable(column, value), about);
      created += Number(way % 2 === 0);
      tally.stored++;
    }
  }
}
const rows = [...(await (await fetch("GET", "/api/samples")).json()), ...(await (await fetch("GET", "/api/samples?page=2")).json())];
assert.equal(rows.length, created, "a refused record was stored");

const status = async (...sent) => (await fetch(...sent)).status();
const raw = (body) => ({ headers: { "Content-Type": "application/json" }, data: Buffer.from(body) });
for (const body of ["null", "{", "7", '{"action": {}}', '{"label": []}']) assert.equal(await status("POST", "/api/samples", raw(body)), 400, body);
for (const query of ["action=delete", "controller=api.shelves"]) {
  assert.equal(await status("PATCH", `/api/samples/${edited}?${query}`, { data: { label: "a" } }), 400, query);
}
for (const name of ["o'brien@example.com", "O'Brien@example.com", "   "]) {
  assert.equal(await status("POST", "/api/shelves", { data: { name } }), 422, name);
}
assert.equal(await status("DELETE", "/api/shelves/1"), 409);
const secretive = await fetch("PATCH", "/api/shelves/1", { data: { password: "hush-1", resetToken: "mine", tokenHash: "mine" } });
assert.deepEqual(Object.keys(await secretive.json()), ["id", "name", "createdAt", "updatedAt"]);

const twice = await Promise.all([1, 2].map(() => byForm("/samples", "label", "twice", { formId: "one form" })));
assert.equal(twice[0].headers().location, twice[1].headers().location);
const expired = await byForm("/samples", "label", "typed late", { authenticityToken: "old" });
assert.deepEqual([expired.status(), /value="typed late"/.test(await expired.text())], [403, true]);
assert.equal(await status("GET", "/samples.json"), 406);
for (const [query, found] of [["q=O'B%20and", true], ["q=typed+late", false], ["q=%25%25%25%25%25%25", false], ["sort=-Price&page=99", true], ["sort=1;x&q%5Ba%5D=1", true]]) {
  const list = await fetch("GET", `/samples?${query}`);
  assert.deepEqual([list.status(), /<td data-label=/.test(await list.text())], [200, found], query);
}
console.log(JSON.stringify(tally));
