// The Check view.

import { choice, paddingControls, toggle } from "../controls.ts";
import { count, fill } from "../dom.ts";
import { Editor } from "../editor.ts";
import { FOLDS } from "../examples.ts";
import { hasError, problemList } from "../problems.ts";
import { type Pair, type Problem, type Verdict, type VerdictName, ofKind } from "../protocol.ts";
import { CHOICES, type Inputs } from "../state.ts";
import type { Parts, Summary } from "../view.ts";
import { drawPair } from "./pair.ts";
import { review } from "./review.ts";

/** The first that any pair has is the verdict of the whole text. */
const WORST_FIRST: VerdictName[] = ["refuted", "unsupported", "unknown", "bounded", "proved"];

function word({ verdict, reason }: Verdict): string {
  return verdict === "proved" && reason === "vacuous" ? "vacuously proved" : verdict;
}

function sentence(pairs: Pair[]): string {
  const verdicts = pairs.flatMap((pair) => pair.verdicts);
  const groups = [...Map.groupBy(verdicts, word)];
  if (pairs.length > 1) {
    const counts = groups.map(([name, own]) => `${String(own.length)} ${name}`);
    return `${count(verdicts.length, "check")}: ${counts.join(", ")}`;
  }
  const where = ([first, second]: Verdict[]): string =>
    second ? "in both byte orders" : `on ${first?.endian ?? ""}-endian`;
  return groups.map(([name, own]) => `${name} ${where(own)}`).join(", ");
}

function summary(pairs: Pair[], problems: Problem[], isWhole: boolean): Summary {
  const found = pairs.flatMap((pair) => pair.verdicts.map((it) => it.verdict));
  const worst = WORST_FIRST.find((it) => found.includes(it) || (it === "unknown" && !isWhole));
  const [isBad, strays] = [
    hasError(problems),
    problems.filter((it) => it.level === "warning").length,
  ];
  const parts = [
    isBad && "the input has an error",
    sentence(pairs),
    strays > 0 && `${count(strays, "function")} with no partner`,
  ];
  const text = parts.filter(Boolean).join("; ");
  return { text: text && (isWhole ? text : `So far: ${text}`), verdict: isBad ? "error" : worst };
}

/** What a verdict has to say about a line. */
function remarks({ place, reason, counterexample }: Verdict): Problem[] {
  const unmodelled = place && { place, message: `irlaw does not model this: ${reason}` };
  const all = [unmodelled, counterexample?.origin].filter((it) => it !== undefined && it !== null);
  return all.map((it) => ({ kind: "problem", level: "warning", ...it }));
}

export function checkParts(edited: () => void): Parts<Inputs["check"]> {
  const editor = new Editor("A module with @src and @tgt", edited);
  const options = {
    ...paddingControls(),
    undefInput: toggle("Undef inputs", "--disable-undef-input"),
    poisonInput: toggle("Poison inputs", "--disable-poison-input"),
    maxVscale: choice("Largest vscale", "--max-vscale", CHOICES.maxVscale),
    timeout: choice("Time limit", "--timeout", CHOICES.timeout, (it) => `${String(it)} s`),
  };
  return {
    controls: { text: editor, ...options },
    bar: Object.values(options).map((control) => control.element),
    input: editor.element,
    examples: FOLDS,
    show(output, events, isWhole) {
      const [pairs, problems] = [ofKind(events, "pair"), ofKind(events, "problem")];
      const chosen = new Map<Pair, Verdict>();
      const mark = (): void => {
        const shown = [...chosen.values()];
        const values = shown.flatMap((it) => it.counterexample?.values ?? []);
        editor.mark([...problems, ...shown.flatMap(remarks)], values);
      };
      const draw = (pair: Pair): HTMLElement => {
        const first =
          pair.verdicts.find((it) => it.counterexample) ?? pair.verdicts.find((it) => it.place);
        if (first) chosen.set(pair, first);
        return drawPair(pair, first, editor, (verdict) => {
          chosen.set(pair, verdict);
          mark();
        });
      };
      fill(output, problemList(problems, editor), pairs.map(draw));
      mark();
      return summary(pairs, problems, isWhole);
    },
    markdown: review,
  };
}
