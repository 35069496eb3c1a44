// A check as Markdown. It names each setting that a verdict rests on.

import { fenced, indented } from "../markdown.ts";
import { problemText } from "../problems.ts";
import { type Event, type Pair, type Verdict, ofKind } from "../protocol.ts";
import type { Inputs } from "../state.ts";
import { flags, isSameInBoth, unchecked } from "./summary.ts";

function verdictText(title: string, order: string, it: Verdict): string[] {
  const found = it.counterexample;
  const section = (name: string, lines: string[] = []): string[] =>
    lines.length > 0 ? [name, ...indented(lines)] : [];
  const scope = it.scope ? ` ${it.scope}` : "";
  return [
    `${it.verdict}: ${title} (${order})${scope}: ${it.reason}`,
    ...indented([
      ...(found?.difference ? [found.difference] : []),
      ...section("input", found?.inputs),
      ...section("source", found?.source),
      ...section("target", found?.target),
      ...it.notes.map((note) => `note: ${note}`),
    ]),
  ];
}

function pairText(pair: Pair): string[] {
  const isSame = isSameInBoth(pair);
  const text = (it: Verdict): string[] =>
    verdictText(pair.title, isSame ? "both byte orders" : `${it.endian}-endian`, it);
  return [...pair.verdicts.slice(isSame ? 1 : 0).flatMap(text), ...(pair.guard ?? [])];
}

export function review(inputs: Inputs["check"], events: Event[]): string[] {
  const report = [
    ["$ irlaw check input.ll --endian both", ...flags(inputs)].join(" "),
    ...ofKind(events, "problem").map(problemText),
    ...ofKind(events, "pair").flatMap(pairText),
    ...unchecked(events).map((title) => `not checked: ${title}`),
  ];
  return [...fenced("llvm", [inputs.text]), ...fenced("text", report)];
}
