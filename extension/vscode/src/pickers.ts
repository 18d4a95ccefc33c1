// A list of what the app has, which also takes a value that is not in it.

import * as vscode from "vscode";

import type { Choice, Prompt } from "./protocol";

interface Item extends vscode.QuickPickItem {
  /** Null leaves the argument out. */
  value: string | null;
}

/** Undefined when the user backs out. */
export function pick(title: string, prompt: Prompt, choices: Choice[]): Promise<string | string[] | null | undefined> {
  const list = vscode.window.createQuickPick<Item>();
  const isList = prompt.kind === "list";
  const known: Item[] = choices.map((choice) => ({ ...choice, value: choice.label }));
  if (!prompt.required && !isList) known.unshift({ label: "Leave out", value: null });
  Object.assign(list, { title, placeholder: prompt.description, ignoreFocusOut: true, matchOnDescription: true });
  list.canSelectMany = isList;
  list.items = known;

  list.onDidChangeValue((typed) => {
    const value = typed.trim();
    const isNew = value !== "" && !isList && known.every((item) => item.value !== value);
    // With the text as its label, it would come before the names that the user is narrowing down.
    if (!isList) list.items = isNew ? [...known, { label: "Use as typed", alwaysShow: true, value }] : known;
  });
  return new Promise((resolve) => {
    list.onDidAccept(() => {
      const values = list.selectedItems.map(({ value }) => value);
      if (!isList) resolve(values[0]);
      else if (values.length > 0) resolve(values.filter((value) => value !== null));
      else resolve(list.activeItems[0]?.value && list.value ? [list.activeItems[0].value] : words(list.value));
      list.hide();
    });
    list.onDidHide(() => {
      resolve(undefined);
      list.dispose();
    });
    list.show();
  });
}

/** Double quotes keep spaces in a word. */
export function words(text: string): string[] {
  return (text.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"/g, "$1"));
}
