// Asks for a verb's arguments, as its schema describes them.

import * as vscode from "vscode";

import { pick, words } from "./pickers";
import type { Arguments, Choices, PaletteEntry, Prompt } from "./protocol";

/** What the app has for an argument, given the answers before it. */
export type ChoicesFor = (name: string, answers: Arguments) => Promise<Choices>;

/** Undefined when the user backs out. */
export async function askForArguments(entry: PaletteEntry, choicesFor: ChoicesFor): Promise<Arguments | undefined> {
  const { title, prompts, options } = entry;
  const answers: Arguments = {};
  const askEach = async (asked: Prompt[]) => {
    for (const prompt of asked) {
      const known = await choicesFor(prompt.name, answers);
      if (known.isNeedless) continue;
      const required = prompt.required || known.isNeeded;
      answers[prompt.name] = await ask(`${title}: ${label(prompt)}`, { ...prompt, required }, known);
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
async function ask(title: string, prompt: Prompt, known: Choices): Promise<unknown> {
  if (known.values.length > 0) return pick(title, prompt, known.values);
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
  return prompt.kind === "list" ? withTypes(title, words(text), known) : text.trim() || null;
}

/** Asks for the type of each name that was given none. */
async function withTypes(title: string, names: string[], known: Choices): Promise<string[] | undefined> {
  const { types, typesWithValues = [] } = known;
  const typed: string[] = [];
  for (const name of names) {
    if (types.length === 0 || name.includes(":")) {
      typed.push(name);
      continue;
    }
    const settings = { title: `${title}: type of ${name}`, ignoreFocusOut: true };
    const type = await vscode.window.showQuickPick(types, settings);
    if (!type) return undefined;
    const whole = typesWithValues.includes(type) ? await withValues(`${title}: values of ${name}`, type) : type;
    if (!whole) return undefined;
    typed.push(`${name}:${whole}`);
  }
  return typed;
}

async function withValues(title: string, type: string): Promise<string | undefined> {
  const valuesIn = (text: string) => text.split(/[\s,]+/).filter((value) => value !== "");
  const text = await vscode.window.showInputBox({
    title,
    prompt: "Separate them with spaces or commas.",
    ignoreFocusOut: true,
    validateInput: (typed) => (valuesIn(typed).length === 0 ? "This is needed." : undefined),
  });
  return text && `${type}:${valuesIn(text).join(",")}`;
}

function objection(prompt: Prompt, text: string): string | undefined {
  if (text === "") return prompt.required ? "This is needed." : undefined;
  if (prompt.kind === "integer" && !/^-?\d+$/.test(text)) return "Give a whole number.";
  if (prompt.pattern && !new RegExp(prompt.pattern).test(text)) return `This must match ${prompt.pattern}`;
  return undefined;
}

function label(prompt: Prompt): string {
  return prompt.name.replaceAll("_", " ");
}

function defaultText(prompt: Prompt): string {
  return prompt.default?.toString() ?? "";
}
