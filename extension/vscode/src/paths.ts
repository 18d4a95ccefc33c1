// The server knows apps by their real paths, and the editor by whichever links the user took to get there.

import * as fs from "node:fs";
import * as path from "node:path";

import * as vscode from "vscode";

export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(real(folder), real(file));
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** A file of the app at `root`, spelt as the workspace spells it, so that it does not open twice. */
export function fileIn(root: string, relative = ""): vscode.Uri {
  const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => isWithin(uri.fsPath, root))?.uri;
  const base = folder ? path.join(folder.fsPath, path.relative(real(folder.fsPath), root)) : root;
  return vscode.Uri.file(path.join(base, relative));
}

function real(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : file;
}
