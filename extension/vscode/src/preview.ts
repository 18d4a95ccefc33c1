// Shows what a dry run would change, in the editor's own diff view.

import * as fs from "node:fs";

import * as vscode from "vscode";

import { patched } from "./patch";
import { fileIn } from "./paths";
import type { Change } from "./protocol";
import type { ReadOnlyTexts } from "./readOnlyTexts";

/** The diff view keeps a document that it has open, so each preview gets its own. */
let previews = 0;

export async function showPreview(texts: ReadOnlyTexts, root: string, changes: Change[]): Promise<void> {
  const number = ++previews;
  const sides = ({ action, path, from, diff }: Change) => {
    const file = fileIn(root, from ?? path).fsPath;
    const isFile = action !== "create" && fs.statSync(file, { throwIfNoEntry: false })?.isFile();
    const before = isFile ? fs.readFileSync(file, "utf8").replace(/^\uFEFF/, "") : "";
    return [
      fileIn(root, path),
      action === "create" ? undefined : texts.add(from ?? path, `before ${number}`, before),
      action === "delete" ? undefined : texts.add(path, `after ${number}`, patched(before, diff)),
    ];
  };
  const files = changes.filter(({ action }) => action !== "skip").map(sides);
  await vscode.commands.executeCommand("vscode.changes", "Wheels: Dry Run", files);
}
