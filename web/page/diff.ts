// What a migration changes, as a unified diff.

import { structuredPatch } from "diff";
import { h, scroller } from "./dom.ts";

/** Finding the shortest diff takes time in the square of its changes. */
const MOST_CHANGED_LINES = 4000;

export function diffLines(before: string, after: string): string[] {
  const options = { context: 2, maxEditLength: MOST_CHANGED_LINES };
  const patch = structuredPatch("", "", before, after, "", "", options);
  const range = (start: number, lines: number): string => `${String(start)},${String(lines)}`;
  const lines = patch?.hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return lines ?? ["Too many lines change for a diff. The migrated text is whole."];
}

export function drawDiff(lines: string[]): HTMLElement {
  const tag = (line: string): "ins" | "del" | "span" =>
    line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
  return scroller(
    "Diff",
    h(
      "pre",
      { class: "diff" },
      lines.map((line) => h(tag(line), {}, `${line}\n`)),
    ),
  );
}
