// A check as Markdown. It names each setting that a verdict rests on.

import { fenced, indented } from "../markdown.ts";
import { problemText } from "../problems.ts";
import { type Event, type Pair, type Verdict, ofKind } from "../protocol.ts";
import { CHECK_DEFAULTS, type Inputs } from "../state.ts";

/** The command that gives the same verdicts. */
function command(inputs: Inputs["check"]): string {
  const flags = {
    padding: "--padding",
    paddingAt: "--padding-at",
    maxVscale: "--max-vscale",
    timeout: "--timeout",
  };
  const changed = (Object.keys(flags) as (keyof typeof flags)[]).filter(
    (key) => inputs[key] !== CHECK_DEFAULTS[key],
  );
  return [
    "$ irlaw check input.ll --endian both",
    ...changed.map((key) => `${flags[key]} ${String(inputs[key])}`),
    !inputs.undefInput && "--disable-undef-input",
    !inputs.poisonInput && "--disable-poison-input",
  ]
    .filter(Boolean)
    .join(" ");
}

function verdictText(title: string, it: Verdict): string[] {
  const found = it.counterexample;
  const section = (name: string, lines: string[] = []): string[] =>
    lines.length > 0 ? [name, ...indented(lines)] : [];
  const scope = it.scope ? ` ${it.scope}` : "";
  return [
    `${it.verdict}: ${title} (${it.endian}-endian)${scope}: ${it.reason}`,
    ...indented([
      ...(found?.difference ? [found.difference] : []),
      ...section("input", found?.inputs),
      ...section("source", found?.source),
      ...section("target", found?.target),
      ...it.notes.map((note) => `note: ${note}`),
    ]),
  ];
}

function pairText({ title, verdicts, guard = [] }: Pair): string[] {
  return [...verdicts.flatMap((it) => verdictText(title, it)), ...guard];
}

export function review(inputs: Inputs["check"], events: Event[]): string[] {
  const report = [
    ...ofKind(events, "problem").map(problemText),
    ...ofKind(events, "pair").flatMap(pairText),
  ];
  return [...fenced("llvm", [inputs.text]), ...fenced("text", [command(inputs), ...report])];
}
