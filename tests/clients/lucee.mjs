// Usage: node lucee.mjs URL|SERVER legacy|modern TOKEN
// Connects an official MCP client to `mcp lucee`, whose tools' folder is the working directory. Calls a tool, adds
// another, waits to be told of it, and prints what it saw.
import { writeFileSync } from "node:fs";

const [target, era, token] = process.argv.slice(2);
const modern = era === "modern";
const load = (current, legacy) =>
  import(modern ? `@modelcontextprotocol/client${current}` : `@modelcontextprotocol/sdk/client/${legacy}.js`);
const { Client } = await load("", "index");
const { StreamableHTTPClientTransport } = await load("", "streamableHttp");
const { StdioClientTransport } = await load("/stdio", "stdio");

let onChanged;
const changed = new Promise((resolve, reject) => {
  onChanged = (error, tools) => (error ? reject(error) : resolve(tools));
  setTimeout(() => reject(new Error("The server announced no change.")), 120_000).unref();
});
const client = new Client(
  { name: "test", version: "0" },
  { listChanged: { tools: { onChanged } }, ...(modern && { versionNegotiation: { mode: "auto" } }) },
);
await client.connect(
  target.startsWith("http://")
    ? new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
    : new StdioClientTransport({ command: target, args: ["mcp", "lucee", "--tools", "."], env: process.env }),
);

const names = (tools) => tools.map((tool) => tool.name);
const before = names((await client.listTools()).tools);
const { content } = await client.callTool({ name: "get_lucee_tag", arguments: { name: "query" } });
writeFileSync("Added.cfc", 'component extends="Tool" { variables.name = "added"; }');
const after = names(await changed);
await client.close();
console.log(JSON.stringify({ before, text: content[0].text, after }));
