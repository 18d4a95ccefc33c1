// Asks for a verb's arguments, as its schema describes them.

import * as vscode from "vscode";

import type { Arguments, PaletteEntry, Prompt } from "./protocol";

/** Undefined when the user backs out. */
export async function askForArguments({ title, prompts, options }: PaletteEntry): Promise<Arguments | undefined> {
  const answers: Arguments = {};
  const askEach = async (asked: Prompt[]) => {
    for (const prompt of asked) {
      answers[prompt.name] = await ask(`${title}: ${label(prompt)}`, prompt);
      if (answers[prompt.name] === undefined) return false;
    }
    return true;
  };
  if (!(await askEach(prompts))) return undefined;

  const chosen = await chooseOptions(title, options);
  if (!chosen) return undefined;
  for (const flag of options.filter(({ kind }) => kind === "flag")) {
    // Only a change is sent, since the verb may tell a flag that is off from one that is left out.
    if (chosen.includes(flag) !== (flag.default === true)) answers[flag.name] = chosen.includes(flag);
  }
  return (await askEach(chosen.filter(({ kind }) => kind !== "flag"))) ? answers : undefined;
}

async function chooseOptions(title: string, options: Prompt[]): Promise<Prompt[] | undefined> {
  if (options.length === 0) return [];
  const items = options.map((option) => ({
    label: label(option) + (option.kind === "flag" ? "" : "…"),
    description: option.description,
    picked: option.default === true,
    option,
  }));
  const settings = { title, placeHolder: "Options. Enter runs it.", canPickMany: true, ignoreFocusOut: true } as const;
  return (await vscode.window.showQuickPick(items, settings))?.map(({ option }) => option);
}

/** Null leaves the argument out. */
async function ask(title: string, prompt: Prompt): Promise<unknown> {
  const common = { title, ignoreFocusOut: true };
  const choices = prompt.kind === "flag" ? ["yes", "no"] : prompt.choices;
  if (choices.length > 0 && prompt.kind === "list") {
    return vscode.window.showQuickPick(choices, { ...common, placeHolder: prompt.description, canPickMany: true });
  }
  if (choices.length > 0) {
    const items = choices.map((choice) => ({ label: choice, value: choice }));
    const fallback = prompt.required ? [] : [{ label: "Default", description: defaultText(prompt), value: null }];
    const settings = { ...common, placeHolder: prompt.description };
    return (await vscode.window.showQuickPick([...fallback, ...items], settings))?.value;
  }
  const text = await vscode.window.showInputBox({
    ...common,
    prompt: prompt.description + (prompt.kind === "list" ? " Separate them with spaces." : ""),
    placeHolder: prompt.required ? "" : defaultText(prompt) || "Optional",
    validateInput: (typed) => objection(prompt, typed.trim()),
  });
  if (text === undefined) return undefined;
  return prompt.kind === "list" ? words(text) : text.trim() || null;
}

function objection(prompt: Prompt, text: string): string | undefined {
  if (text === "") return prompt.required ? "This is needed." : undefined;
  if (prompt.kind === "integer" && !/^-?\d+$/.test(text)) return "Give a whole number.";
  if (prompt.pattern && !new RegExp(prompt.pattern).test(text)) return `This must match ${prompt.pattern}`;
  return undefined;
}

/** Double quotes keep spaces in a word. */
function words(text: string): string[] {
  return (text.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"/g, "$1"));
}

function label(prompt: Prompt): string {
  return prompt.name.replaceAll("_", " ");
}

function defaultText(prompt: Prompt): string {
  return prompt.default?.toString() ?? "";
}
