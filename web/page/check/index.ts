// The Check view.

import { choice, paddingControls, read, toggle } from "../controls.ts";
import { fill } from "../dom.ts";
import { Editor } from "../editor.ts";
import { FOLDS } from "../examples.ts";
import { problemList } from "../problems.ts";
import { type Pair, type Problem, type Verdict, ofKind } from "../protocol.ts";
import { CHOICES, type Inputs } from "../state.ts";
import type { Parts } from "../view.ts";
import { drawPair, drawUnchecked } from "./pair.ts";
import { review } from "./review.ts";
import { summary, unchecked } from "./summary.ts";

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
  const controls = { text: editor, ...options };
  return {
    controls,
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
      fill(
        output,
        problemList(problems, editor),
        pairs.map(draw),
        unchecked(events).map(drawUnchecked),
      );
      mark();
      return summary(read<Inputs["check"]>(controls), events, isWhole);
    },
    markdown: review,
  };
}
