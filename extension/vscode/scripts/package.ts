// Builds a VSIX for one platform, with the server inside.
//
//   npm run package -- [--binary PATH] [--target PLATFORM] [--out FILE]

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = path.resolve(__dirname, "..");
const checkout = path.resolve(extension, "../..");

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { binary: text, target: text, out: text } });
  // npm runs scripts in the package's folder, and says here where the user was.
  const fromUser = (file: string) => path.resolve(process.env.INIT_CWD ?? "", file);
  const host = `${process.platform}-${process.arch}`;
  const target = values.target ?? host;
  const given = values.binary ?? process.env.WHEELS_LSP_BINARY;
  if (!given && target !== host) throw new Error(`Cargo would build for ${host}. Name a ${target} one with --binary.`);

  const bundled = path.join(extension, "bin", target.startsWith("win32") ? "wheels-lsp.exe" : "wheels-lsp");
  fs.rmSync(path.dirname(bundled), { recursive: true, force: true });
  fs.cpSync(given ? fromUser(given) : buildServer(), bundled, { dereference: true });
  fs.chmodSync(bundled, 0o755);
  fs.copyFileSync(path.join(checkout, "LICENSE"), path.join(extension, "LICENSE"));

  await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outdir: "dist",
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  const packagePath = values.out ? fromUser(values.out) : path.join(extension, `wheels-lsp-${target}.vsix`);
  await createVSIX({ cwd: extension, packagePath, target, dependencies: false, allowMissingRepository: true });
}

function buildServer(): string {
  const command = ["build", "--release", "--locked", "--bin=wheels-lsp", "--message-format=json-render-diagnostics"];
  const messages = execFileSync("cargo", command, { cwd: checkout, stdio: [0, "pipe", 2], maxBuffer: Infinity });
  const artifacts = messages.toString().trim().split("\n");
  const programs = artifacts.map((line) => (JSON.parse(line) as { executable?: string | null }).executable);
  const program = programs.findLast(Boolean);
  if (!program) throw new Error("Cargo built no program.");
  return program;
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
