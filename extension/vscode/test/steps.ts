// One editor for a file of steps, each of which starts from what the one before left.

import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";

import { checkout, Editor, scratch } from "./editor";
import { needsEditor } from "./needs";

export const editor = new Editor();
let failed = false;

export function sampleApp(name: string): string {
  const root = path.join(scratch, name);
  fs.cpSync(path.join(checkout, "tests/apps/blog"), root, { recursive: true });
  return root;
}

export function step(name: string, body: () => Promise<void>, skip: string | false = false): void {
  void test(name, { skip: needsEditor || skip }, async (context) => {
    if (failed) {
      context.skip("an earlier step failed");
      return;
    }
    await body().catch(async (error: unknown) => {
      failed = true;
      await editor.screenshot("failure");
      throw error;
    });
  });
}
