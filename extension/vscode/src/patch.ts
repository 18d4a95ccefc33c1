/** Applies a unified diff. Its context is not compared, because the server masks the secrets in it. */
export function patched(before: string, diff: string): string {
  const old = before.split(/\r\n|\r|\n/);
  const lines: string[] = [];
  let next = 0;
  let isInHunk = false;
  for (const line of diff.split(/\r\n|\r|\n/)) {
    const header = /^@@ -(\d+)(?:,(\d+))? /.exec(line);
    if (header) {
      // A hunk that takes nothing away names the line before it.
      const start = Number(header[1]) - (header[2] === "0" ? 0 : 1);
      lines.push(...old.slice(next, start));
      next = start;
      isInHunk = true;
    } else if (isInHunk && line.startsWith("+")) lines.push(line.slice(1));
    else if (isInHunk && line.startsWith("-")) next++;
    else if (isInHunk && line.startsWith(" ")) lines.push(old[next++] ?? "");
  }
  return [...lines, ...old.slice(next)].join("\n");
}
