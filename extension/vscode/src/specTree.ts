// The Testing view's items: apps, folders, spec files, suites and cases.

import * as path from "node:path";

import * as vscode from "vscode";

import { fileIn } from "./paths";
import { type SpecNode, specsRequest } from "./protocol";
import type { Server } from "./server";

export interface Place {
  root: string;
  /** Absent for the app itself. */
  node?: SpecNode;
}

export class SpecTree implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("wheels", "Wheels");
  readonly places = new WeakMap<vscode.TestItem, Place>();
  /** Each app's listing as last shown, so that unrelated changes leave the view alone. */
  private readonly shown = new WeakMap<vscode.TestItem, string>();
  private readonly listener: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.controller.refreshHandler = () => server.refresh();
    this.listener = vscode.Disposable.from(
      server.onDidChange(() => void this.update()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.outdate(document.uri);
      }),
    );
  }

  dispose(): void {
    this.listener.dispose();
    this.controller.dispose();
  }

  async update(): Promise<void> {
    const apps = this.server.apps.map(async ({ root }) => {
      const nodes = (await this.server.client?.sendRequest(specsRequest, { root })) ?? [];
      return { root, nodes };
    });
    const listed = (await Promise.all(apps)).filter(({ nodes }) => nodes.length > 0);
    this.controller.items.replace(listed.map(({ root, nodes }) => this.appItem(root, nodes)));
  }

  /** An edit takes a spec's failures out of Problems, so here they fade. */
  private outdate(file: vscode.Uri): void {
    const find = (items: vscode.TestItemCollection): vscode.TestItem[] =>
      childrenOf(items).flatMap((item) => {
        if (item.uri?.fsPath === file.fsPath) return [item];
        return item.uri && file.fsPath.startsWith(item.uri.fsPath) ? find(item.children) : [];
      });
    const items = find(this.controller.items);
    if (items.length > 0) this.controller.invalidateTestResults(items);
  }

  private appItem(root: string, nodes: SpecNode[]): vscode.TestItem {
    const folder = fileIn(root);
    const app = this.controller.items.get(root) ?? this.controller.createTestItem(root, path.basename(root), folder);
    const listing = JSON.stringify(nodes);
    if (this.shown.get(app) === listing) return app;
    this.shown.set(app, listing);
    this.places.set(app, { root });

    const items: vscode.TestItem[] = [];
    const children = new Map<vscode.TestItem, Map<string, vscode.TestItem>>([[app, new Map()]]);
    for (const node of nodes) {
      const parent = items[node.parent ?? -1] ?? app;
      const siblings = children.get(parent);
      // Ids go by name, so that results stay with their cases when lines move.
      let id = `${parent.id}/${node.name}`;
      while (siblings?.has(id)) id += "+";
      const item =
        parent.children.get(id) ??
        this.controller.createTestItem(id, node.name, vscode.Uri.joinPath(folder, node.path));
      if (node.line) item.range = new vscode.Range(node.line - 1, 0, node.line - 1, 0);
      this.places.set(item, { root, node });
      siblings?.set(id, item);
      children.set(item, new Map());
      items.push(item);
    }
    for (const [item, own] of children) item.children.replace([...own.values()]);
    return app;
  }
}

export function childrenOf(items: vscode.TestItemCollection): vscode.TestItem[] {
  return [...items].map(([, item]) => item);
}

export function withDescendants(item: vscode.TestItem): vscode.TestItem[] {
  return [item, ...childrenOf(item.children).flatMap(withDescendants)];
}
