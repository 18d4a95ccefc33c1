// Usage: node mcp.mjs SERVER legacy|modern CALLS_JSON
// Connects an official MCP client, lists the tools, makes the calls, and prints all that it got.
const [command, era, calls] = process.argv.slice(2);
const modern = era === "modern";

const { Client } = await import(modern ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = await import(
  modern ? "@modelcontextprotocol/client/stdio" : "@modelcontextprotocol/sdk/client/stdio.js"
);

const client = new Client({ name: "test", version: "0" }, modern ? { versionNegotiation: { mode: "auto" } } : {});
const transport = new StdioClientTransport({ command, args: ["mcp", "wheels"], env: process.env });
let version;
if (!modern) transport.setProtocolVersion = (negotiated) => (version = negotiated);
await client.connect(transport);
version ??= client.getNegotiatedProtocolVersion();

const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(calls)) {
  const options = { timeout: 240_000 };
  results.push(await (modern ? client.callTool(call, options) : client.callTool(call, undefined, options)));
}
await client.close();
console.log(JSON.stringify({ version, tools, results }));
