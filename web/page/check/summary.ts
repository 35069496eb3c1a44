// A whole check in one line.

import { count } from "../dom.ts";
import { hasError } from "../problems.ts";
import { type Event, type Pair, type Verdict, type VerdictName, ofKind } from "../protocol.ts";
import { CHECK_DEFAULTS, type Inputs } from "../state.ts";
import type { Summary } from "../runner.ts";

const WORST_FIRST: VerdictName[] = ["refuted", "unsupported", "unknown", "bounded", "proved"];

/** The flags of the command for the settings that are not its defaults. */
export function flags(inputs: Inputs["check"]): string[] {
  const valued = (key: keyof typeof CHECK_DEFAULTS, flag: string): string[] =>
    inputs[key] === CHECK_DEFAULTS[key] ? [] : [`${flag} ${String(inputs[key])}`];
  return [
    ...valued("padding", "--padding"),
    ...valued("paddingAt", "--padding-at"),
    ...valued("maxVscale", "--max-vscale"),
    ...valued("timeout", "--timeout"),
    ...(inputs.undefInput ? [] : ["--disable-undef-input"]),
    ...(inputs.poisonInput ? [] : ["--disable-poison-input"]),
  ];
}

/** The titles of the pairs that have no verdict. */
export function unchecked(events: Event[]): string[] {
  const checked = new Set(ofKind(events, "pair").map((it) => it.title));
  return ofKind(events, "plan").flatMap((it) => it.titles.filter((title) => !checked.has(title)));
}

/** Whether the two byte orders have just the same to say. */
export function isSameInBoth({ verdicts }: Pair): boolean {
  const [first, second] = verdicts.map((it) =>
    JSON.stringify({ ...it, endian: null, overridesLayout: null }),
  );
  return first === second;
}

function word({ verdict, reason }: Verdict): string {
  return verdict === "proved" && reason === "vacuous" ? "vacuously proved" : verdict;
}

function ofOnePair({ verdicts }: Pair): string {
  const where = ([first, second]: Verdict[]): string =>
    second
      ? "in both byte orders"
      : `on ${first?.endian ?? ""}-endian${first?.overridesLayout ? " (not the module's order)" : ""}`;
  return [...Map.groupBy(verdicts, word)].map(([name, own]) => `${name} ${where(own)}`).join(", ");
}

function ofPairs(pairs: Pair[], left: number): string {
  if (pairs.length + left < 2) return pairs.map(ofOnePair).join();
  const rank = (it: Verdict): number => WORST_FIRST.indexOf(it.verdict);
  const worst = pairs.flatMap((pair) =>
    pair.verdicts.toSorted((a, b) => rank(a) - rank(b)).slice(0, 1),
  );
  const counts = [...Map.groupBy(worst, word)].map(
    ([name, own]) => `${String(own.length)} ${name}`,
  );
  if (left > 0) counts.push(`${String(left)} not checked`);
  return `${count(pairs.length + left, "pair")}: ${counts.join(", ")}`;
}

export function summary(inputs: Inputs["check"], events: Event[], isWhole: boolean): Summary {
  const [pairs, problems] = [ofKind(events, "pair"), ofKind(events, "problem")];
  const found = pairs.flatMap((pair) => pair.verdicts.map((it) => it.verdict));
  const worst = WORST_FIRST.find((it) => found.includes(it) || (it === "unknown" && !isWhole));
  const strays = problems.filter((it) => it.level === "warning").length;
  const assumed = flags({ ...inputs, timeout: CHECK_DEFAULTS.timeout }).join(" ");
  const parts = [
    hasError(problems) && "the input has an error",
    ofPairs(pairs, unchecked(events).length) +
      (assumed && pairs.length > 0 ? `, with \`${assumed}\`` : ""),
    strays > 0 && `${count(strays, "function")} not checked`,
  ];
  return { text: parts.filter(Boolean).join("; "), verdict: hasError(problems) ? "error" : worst };
}
