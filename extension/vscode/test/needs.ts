// What the steps need of the machine. Each `needs…` is the reason to skip a step, or false.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

import { browser, codeServer, java } from "./editor";

const USUAL_CHECKOUT = ".cache/wheels-lsp/wheels";

/** CI installs every program, so there a missing one is a failure. */
function needsProgram(name: string, found: string | undefined): string | false {
  if (!found && process.env.CI) throw new Error(`${name} is not on PATH, and CI is set.`);
  return !found && `needs ${name} on PATH`;
}

function findFramework(): string | undefined {
  const named = process.env.WHEELS_FRAMEWORK_PATH;
  if (named) return named;
  const usual = path.join(os.homedir(), USUAL_CHECKOUT, "vendor/wheels");
  return fs.existsSync(usual) ? usual : undefined;
}

export const framework = findFramework();
const starter = framework && path.resolve(framework, "../../examples/starter-app");
export const starterApp = starter && fs.existsSync(starter) ? starter : undefined;
export const needsStarterApp = !starterApp && "needs examples/starter-app in the checkout of Wheels";
export const needsEditor = needsProgram("code-server", codeServer) || needsProgram("chromium", browser);
export const needsWheels = framework
  ? needsProgram("java", java)
  : `needs Wheels: clone it to ~/${USUAL_CHECKOUT}, or set WHEELS_FRAMEWORK_PATH`;
