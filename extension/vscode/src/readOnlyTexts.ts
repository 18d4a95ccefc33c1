// Documents that are no files: listings, whose places are links, and the sides of a diff.

import * as fs from "node:fs";

import * as vscode from "vscode";

import { fileIn } from "./paths";

const SCHEME = "wheels";
const LISTING_LANGUAGE = "wheels-listing";
const PLACE = /([\w.][\w./-]*\.\w+)(?::(\d+))?/g;

export class ReadOnlyTexts implements vscode.Disposable {
  private readonly texts = new Map<string, { text: string; root?: string }>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly registrations = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.changed.event,
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString())?.text ?? "",
    }),
    vscode.languages.registerDocumentLinkProvider(
      { scheme: SCHEME, language: LISTING_LANGUAGE },
      { provideDocumentLinks: (document) => this.links(document) },
    ),
  );

  dispose(): void {
    this.registrations.dispose();
  }

  /** A later text with the same name and side takes its place. */
  add(name: string, side: string, text: string, root?: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: side });
    this.texts.set(uri.toString(), { text, root });
    this.changed.fire(uri);
    return uri;
  }

  async showListing(title: string, text: string, root: string): Promise<void> {
    const document = await vscode.workspace.openTextDocument(this.add(title, "", text, root));
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, LISTING_LANGUAGE));
  }

  private links(document: vscode.TextDocument): vscode.DocumentLink[] {
    const root = this.texts.get(document.uri.toString())?.root;
    if (!root) return [];
    const folder = fileIn(root);
    return [...document.getText().matchAll(PLACE)].flatMap(({ 0: place, 1: path = "", 2: line = "1", index }) => {
      const file = vscode.Uri.joinPath(folder, path);
      const range = new vscode.Range(document.positionAt(index), document.positionAt(index + place.length));
      return fs.existsSync(file.fsPath) ? [new vscode.DocumentLink(range, file.with({ fragment: `L${line}` }))] : [];
    });
  }
}
