import * as os from "node:os";
import * as path from "node:path";

import * as vscode from "vscode";
import which from "which";

const NAME = "wheels-lsp";

export interface Binary {
  path: string;
  isBundled: boolean;
}

/** The setting, else the program inside the extension, else the one on PATH. Throws a message for the user. */
export async function findBinary(context: vscode.ExtensionContext): Promise<Binary> {
  const find = (program: string) => which(program, { nothrow: true });
  const setting = vscode.workspace.getConfiguration("wheels").get("server.path", "").trim();
  if (setting) {
    const found = await find(resolve(setting));
    if (!found) throw new Error(`The setting wheels.server.path names "${setting}", which is not a program.`);
    return { path: found, isBundled: false };
  }
  const bundled = await find(context.asAbsolutePath(path.join("bin", NAME)));
  const found = bundled ?? (await find(NAME));
  if (!found) {
    throw new Error(`${NAME} is neither inside this extension nor on PATH. Install it, or set wheels.server.path.`);
  }
  return { path: found, isBundled: bundled !== null };
}

/** A bare name is looked up on PATH, and a relative path starts at the first workspace folder. */
function resolve(setting: string): string {
  if (path.basename(setting) === setting) return setting;
  if (/^~[\\/]/.test(setting)) return path.join(os.homedir(), setting.slice(1));
  return path.resolve(vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "", setting);
}
