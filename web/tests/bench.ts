// `scripts/playground bench`: the time of one request in the page's worker, and in a native build.

import { execFileSync } from "node:child_process";
import { checkState, expect, read, test } from "./support.ts";

const RUNS = 31;
const MOST_RATIO = 5;
const EXAMPLES = [
  "first-lane",
  "select-to-and",
  "store-one-bit",
  "saturating-add",
  "counted-loop",
  "wrong/double-as-sum",
  "wrong/float-plus-zero",
  "wrong/negated-quotient",
  "wrong/regrouped-nsw",
  "llvm/bitcast-of-uneven-lanes",
  "llvm/gvn-lane-through-integer",
  "llvm/memcpy-to-integer",
  "llvm/scalarizer-narrow-index",
];

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;
}

test("the small examples take at most 5 times as long as natively", async ({ playground: it }) => {
  const rows = [
    "| Example | Native, ms | Browser, ms | Ratio | First time in the page, ms |",
    "|---|--:|--:|--:|--:|",
  ];
  const ratios = [];
  for (const name of EXAMPLES) {
    const state = checkState(read(`examples/${name}.ll`));
    const browser = [];
    await it.open(state);
    while (browser.length < RUNS) {
      browser.push(Number(await it.status.getAttribute("data-milliseconds")));
      await it.press("Run again");
      await it.done();
    }
    const input = JSON.stringify({ view: "check", ...state.check });
    const output = execFileSync(process.env.NATIVE ?? "", [String(RUNS)], {
      input,
      encoding: "utf8",
    });
    const native = median(JSON.parse(output) as number[]);
    ratios.push(median(browser) / native);
    const cells = [native, median(browser), median(browser) / native, browser[0] ?? NaN];
    rows.push(`| \`${name}\` | ${cells.map((it) => it.toFixed(1)).join(" | ")} |`);
  }
  console.log(rows.join("\n"));
  expect(Math.max(...ratios)).toBeLessThanOrEqual(MOST_RATIO);
});
