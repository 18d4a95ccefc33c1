// Fills a bundle's `licenses` folder, for the jars in it, the crates in the program, and the Wheels that it has compiled.
//
//   tsx bundleLicenses.ts BUNDLE RUST_TARGET [WHEELS_FOLDER]

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

import { unzipSync } from "fflate";

import { type Component, isLicenseFile, packageComponent, standardTexts, writeLicenses } from "./licenses";

const checkout = path.resolve(__dirname, "../../..");

/** By artifact. Several jars hold no licence of their own. One that is not listed here is not passed on. */
const JARS: Record<string, { group: string; license: string; holder?: string }> = {
  asm: { group: "org.ow2.asm", license: "BSD-3-Clause", holder: "2000-2011 INRIA, France Telecom" },
  "commons-logging": { group: "commons-logging", license: "Apache-2.0" },
  ecj: { group: "org.eclipse.jdt", license: "EPL-2.0" },
  // Each release of H2 offers this and one other licence.
  h2: { group: "com.h2database", license: "EPL-1.0" },
  lucee: { group: "org.lucee", license: "LGPL-2.1-or-later" },
  "sqlite-jdbc": { group: "org.xerial", license: "Apache-2.0" },
  "tomcat-el-api": { group: "org.apache.tomcat", license: "Apache-2.0" },
  "tomcat-embed-core": { group: "org.apache.tomcat.embed", license: "Apache-2.0" },
  "tomcat-jsp-api": { group: "org.apache.tomcat", license: "Apache-2.0" },
};

interface CargoMetadata {
  packages: Crate[];
  resolve: { root: string; nodes: { id: string; deps: { pkg: string; dep_kinds: { kind: string | null }[] }[] }[] };
}

interface Crate {
  id: string;
  name: string;
  version: string;
  license: string | null;
  authors: string[];
  /** Null for our own. */
  source: string | null;
  manifest_path: string;
}

function crates(target: string): Component[] {
  const command = ["metadata", "--locked", "--format-version=1", `--filter-platform=${target}`];
  const json = execFileSync("cargo", command, { cwd: checkout, encoding: "utf8", maxBuffer: Infinity });
  const { packages, resolve } = JSON.parse(json) as CargoMetadata;
  const linked = new Set([resolve.root]);
  for (const id of linked) {
    for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
      if (dep_kinds.some(({ kind }) => kind === null)) linked.add(pkg);
    }
  }
  const standardLibrary = { title: "The Rust standard library: Apache-2.0", texts: standardTexts("Apache-2.0") };
  return [standardLibrary, ...packages.filter(({ id, source }) => linked.has(id) && source).map(crateComponent)];
}

function crateComponent({ name, version, license, authors, manifest_path }: Crate): Component {
  const by = authors.length > 0 ? `, by ${authors.join(", ")}` : "";
  return packageComponent(`${name} ${version}${by}`, path.dirname(manifest_path), license ?? "its own licence");
}

function jarComponents(file: string): Component[] {
  const name = path.basename(file);
  const [, artifact = "", version = ""] = /^(.+?)-(\d.*)\.jar$/.exec(name) ?? [];
  const known = JARS[artifact];
  if (!known) throw new Error(`The licence of ${name} is not known. If it may be passed on, add it to ${__filename}.`);
  const title = `${name} (${known.group}:${artifact}:${version}): ${known.license}`;
  const wording = standardTexts(known.license).map((text) => text.replace("<year> <owner>", known.holder ?? "$&"));
  return [{ title, texts: wording }, ...contents(name, fs.readFileSync(file))];
}

/** The licence files in an archive. Lucee's holds extensions, which hold jars in turn. */
function contents(name: string, archive: Uint8Array): Component[] {
  const isArchive = (entry: string) => /\.(jar|lex|lco)$/.test(entry);
  const isWanted = (entry: string) => isArchive(entry) || isLicenseFile(entry) || entry === "META-INF/MANIFEST.MF";
  const entries = Object.entries(unzipSync(archive, { filter: (file) => file.size > 0 && isWanted(file.name) }));
  const decoded = (bytes: Uint8Array | undefined) => new TextDecoder().decode(bytes);

  const texts = entries.filter(([entry]) => isLicenseFile(entry)).map(([, bytes]) => decoded(bytes));
  const manifest = decoded(entries.find(([entry]) => entry === "META-INF/MANIFEST.MF")?.[1]);
  const declared = /^Bundle-License: *(.+)/m.exec(manifest.replace(/\r?\n /g, ""))?.[1];
  const inner = entries.filter(([entry]) => isArchive(entry));
  return [
    { title: declared ? `  ${name}: ${declared}` : `  ${name}`, texts },
    ...inner.flatMap(([entry, bytes]) => contents(`${name} > ${path.basename(entry)}`, bytes)),
  ];
}

const [bundle = "", target = "", wheels = ""] = process.argv.slice(2);
const jars = fs.readdirSync(path.join(bundle, "jars")).map((name) => path.join(bundle, "jars", name));
writeLicenses(
  path.join(bundle, "licenses/jars.txt"),
  "The jars in ../jars are as their makers published them on Maven Central. The source of each is there too, under\n" +
    "the coordinates in brackets. The licences of the Java runtime are in ../java/legal.",
  jars.flatMap(jarComponents),
);
writeLicenses(path.join(bundle, "licenses/crates.txt"), "wheels-lsp is built from these Rust crates.", crates(target));
if (wheels) {
  writeLicenses(path.join(bundle, "licenses/wheels.txt"), "../prepared holds Wheels as Lucee compiles it.", [
    packageComponent("Wheels", wheels, "Apache-2.0"),
  ]);
}
