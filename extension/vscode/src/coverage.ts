// Hands a run's coverage to the editor, which shows it in the gutter.

import * as vscode from "vscode";

import { fileIn } from "./paths";
import type { FileCoverage } from "./protocol";

const details = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();

/** Gathers the coverage of a run's calls. A line is covered if any of them reached it. */
export class Coverage {
  private readonly files = new Map<string, Map<number, boolean>>();

  add(root: string, coverage: FileCoverage[]): void {
    for (const { path, covered, uncovered } of coverage) {
      const file = fileIn(root, path).fsPath;
      const lines = this.files.get(file) ?? new Map<number, boolean>();
      for (const line of uncovered) if (!lines.has(line)) lines.set(line, false);
      for (const line of covered) lines.set(line, true);
      this.files.set(file, lines);
    }
  }

  reportTo(run: vscode.TestRun): void {
    for (const [file, lines] of this.files) {
      const statements = [...lines].map(([line, ran]) => {
        return new vscode.StatementCoverage(ran, new vscode.Position(line - 1, 0));
      });
      const summary = vscode.FileCoverage.fromDetails(vscode.Uri.file(file), statements);
      details.set(summary, statements);
      run.addCoverage(summary);
    }
  }
}

export function loadDetails(_: vscode.TestRun, file: vscode.FileCoverage): Promise<vscode.StatementCoverage[]> {
  return Promise.resolve(details.get(file) ?? []);
}
