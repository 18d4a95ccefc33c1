// Builds a VSIX for one platform, with the server inside. If the server has a bundle beside it, so is that.
//
//   npm run package -- [--binary PATH] [--target PLATFORM] [--repository ADDRESS] [--out FILE]

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import { build, type Metafile } from "esbuild";

import { type Component, packageComponent, writeLicenses } from "./licenses";

const BUNDLE = "wheels-lsp-bundle";
const extension = path.resolve(__dirname, "..");
const checkout = path.resolve(extension, "../..");

interface Manifest {
  name: string;
  version: string;
  license: string;
}

async function main(stage: string): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { binary: text, target: text, repository: text, out: text } });
  // npm runs scripts in the package's folder, and says here where the user was.
  const fromUser = (file: string) => path.resolve(process.env.INIT_CWD ?? "", file);
  const host = `${process.platform}-${process.arch}`;
  const target = values.target ?? host;
  const given = values.binary ?? process.env.WHEELS_LSP_BINARY;
  if (!given && target !== host) throw new Error(`Cargo would build for ${host}. Name a ${target} one with --binary.`);

  addServer(stage, given ? fromUser(given) : buildServer(), target);
  addFiles(stage, values.repository);
  await addCode(stage);
  const packagePath = values.out ? fromUser(values.out) : path.join(extension, `wheels-lsp-${target}.vsix`);
  await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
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

function addServer(stage: string, server: string, target: string): void {
  const program = path.join(stage, "bin", target.startsWith("win32") ? "wheels-lsp.exe" : "wheels-lsp");
  fs.cpSync(server, program, { dereference: true });
  fs.chmodSync(program, 0o755);
  const bundle = path.join(path.dirname(fs.realpathSync(server)), BUNDLE);
  if (fs.statSync(bundle, { throwIfNoEntry: false })?.isDirectory()) {
    fs.cpSync(bundle, path.join(stage, "bin", BUNDLE), { recursive: true, preserveTimestamps: true });
  }
}

function addFiles(stage: string, repository: string | undefined): void {
  for (const name of ["languages", "media", "syntaxes", "walkthrough", "README.md"]) {
    fs.cpSync(path.join(extension, name), path.join(stage, name), { recursive: true });
  }
  fs.copyFileSync(path.join(checkout, "LICENSE"), path.join(stage, "LICENSE"));
  const manifest = { ...manifestIn(extension), ...(repository && { repository: { type: "git", url: repository } }) };
  fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify(manifest, null, 2));
}

async function addCode(stage: string): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outdir: path.join(stage, "dist"),
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  writeLicenses(path.join(stage, "dist/licenses.txt"), "extension.js holds these packages.", packagesIn(metafile));
}

function packagesIn({ inputs }: Metafile): Component[] {
  const folders = Object.keys(inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(folders)].map((relative) => {
    const folder = path.resolve(extension, relative);
    const { name, version, license } = manifestIn(folder);
    return packageComponent(`${name} ${version}`, folder, license);
  });
}

function manifestIn(folder: string): Manifest {
  return JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8")) as Manifest;
}

const stage = fs.mkdtempSync(path.join(os.tmpdir(), "wheels-vsix-"));
main(stage)
  .catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  })
  .finally(() => {
    fs.rmSync(stage, { recursive: true });
  });
