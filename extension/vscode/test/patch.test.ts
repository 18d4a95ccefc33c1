import assert from "node:assert/strict";
import { test } from "node:test";

import { patched } from "../src/patch";

void test("a diff is applied to the file's own lines, not to its masked context", () => {
  const diff = "--- a/a\n+++ b/a\n@@ -2,2 +2,3 @@\n password=***\n-old\n+new\n+++plus\n";
  assert.equal(patched("top\r\npassword=secret\r\nold\r\nend\r\n", diff), "top\npassword=secret\nnew\n++plus\nend\n");
});

void test("a new file is all of its diff, and a moved one stays as it is", () => {
  assert.equal(patched("", "--- /dev/null\n+++ b/a\n@@ -0,0 +1,2 @@\n+one\n+two\n"), "one\ntwo\n");
  assert.equal(patched("kept\n", "rename from a\nrename to b\n"), "kept\n");
});
