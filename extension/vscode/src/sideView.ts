// The Wheels side bar: one tree for each of the server's sections, whose rows lead to their source.

import * as path from "node:path";

import * as vscode from "vscode";

import { fileIn } from "./paths";
import { overviewRequest, type Row, type Section } from "./protocol";
import type { Server } from "./server";

const SECTIONS: Section[] = ["routes", "models", "migrations"];
const ICONS: Record<string, [icon: string, colour?: string]> = {
  app: ["root-folder"],
  route: ["link"],
  model: ["symbol-class"],
  column: ["symbol-field"],
  association: ["references"],
  applied: ["pass", "testing.iconPassed"],
  pending: ["circle-large-outline", "testing.iconQueued"],
  unknown: ["question"],
};

interface Node {
  id: string;
  root: string;
  row: Row;
}

export function registerSideView(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    ...SECTIONS.map((section) => new SectionTree(server, section)),
    vscode.commands.registerCommand("wheels.extension.row.open", runCommandOf),
    vscode.commands.registerCommand("wheels.extension.row.act", runCommandOf),
    server.onDidChange(() => vscode.commands.executeCommand("setContext", "wheels.hasApp", server.apps.length > 0)),
  );
}

class SectionTree implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<Node>;
  private readonly registrations: vscode.Disposable;
  private filter = "";

  constructor(
    private readonly server: Server,
    private readonly section: Section,
  ) {
    this.view = vscode.window.createTreeView(`wheels.${section}`, { treeDataProvider: this });
    this.registrations = vscode.Disposable.from(
      this.view,
      this.changed,
      server.onDidChange(() => {
        this.changed.fire(undefined);
      }),
      vscode.commands.registerCommand(`wheels.extension.filter.${section}`, () => {
        this.askForFilter();
      }),
    );
  }

  dispose(): void {
    this.registrations.dispose();
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    if (parent) return nodes(parent.id, parent.root, parent.row.children);
    const apps = await Promise.all(this.server.apps.map(({ root }) => this.appNode(root)));
    const isEmpty = apps.length > 0 && apps.every(({ row }) => row.children.length === 0);
    const none = this.filter ? "Nothing matches the filter." : `There are no ${this.section} yet.`;
    this.view.message = isEmpty ? none : undefined;
    return apps.length === 1 ? this.getChildren(apps[0]) : apps;
  }

  getTreeItem({ id, root, row }: Node): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const folded = this.filter || row.kind === "app" ? Expanded : Collapsed;
    const item = new vscode.TreeItem(row.label, row.children.length > 0 ? folded : None);
    const [icon, colour] = ICONS[row.kind] ?? ["circle-small"];
    item.id = id;
    item.description = row.detail;
    item.iconPath = new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined);
    item.contextValue = ["plain", "withCommand"][row.commands.length] ?? "withCommands";
    if (row.path) {
      const selection = new vscode.Range(row.line - 1, 0, row.line - 1, 0);
      item.tooltip = `${row.label}\n${row.detail}\n${row.path}:${row.line}`;
      item.command = { title: "Open", command: "vscode.open", arguments: [fileIn(root, row.path), { selection }] };
    }
    return item;
  }

  private async appNode(root: string): Promise<Node> {
    const rows = (await this.server.client?.sendRequest(overviewRequest, { root, section: this.section })) ?? [];
    const children = matching(rows, this.filter.toLowerCase().split(/\s+/));
    const row = { kind: "app", label: path.basename(root), detail: "", path: "", line: 1, commands: [], children };
    // The editor remembers by id what is folded, and a filter's matches must be in sight.
    return { id: `${this.filter}\n${root}`, root, row };
  }

  private askForFilter(): void {
    const input = vscode.window.createInputBox();
    input.title = `Filter ${this.section}`;
    input.placeholder = "Words that a row must have. Leave it empty for all rows.";
    input.value = this.filter;
    input.onDidChangeValue((typed) => {
      this.filter = typed.trim();
      this.view.description = this.filter && `with “${this.filter}”`;
      this.changed.fire(undefined);
    });
    input.onDidAccept(() => {
      input.hide();
    });
    input.onDidHide(() => {
      input.dispose();
    });
    input.show();
  }
}

function nodes(parentId: string, root: string, rows: Row[]): Node[] {
  const ids = new Set<string>();
  return rows.map((row) => {
    let id = `${parentId}/${row.label}`;
    while (ids.has(id)) id += "+";
    ids.add(id);
    return { id, root, row };
  });
}

/** A row stays if it has every word, or if it and one of its children have them between them. */
function matching(rows: Row[], words: string[]): Row[] {
  return rows.flatMap((row) => {
    const lacking = words.filter((word) => !`${row.label} ${row.detail}`.toLowerCase().includes(word));
    if (lacking.length === 0) return [row];
    const children = matching(row.children, lacking);
    return children.length > 0 ? [{ ...row, children }] : [];
  });
}

async function runCommandOf({ row }: Node): Promise<void> {
  const items = row.commands.map((command) => ({ label: command.title, command }));
  const chosen = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { title: row.label });
  if (chosen) await vscode.commands.executeCommand(chosen.command.command, ...chosen.command.arguments);
}
