// `scripts/playground bench`: the time of one request in the page's worker, and in a native build.
// The two take turns, so that each stays alive between requests and neither runs in a tight loop.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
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
  const child = spawn(process.env.NATIVE ?? "", { stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const rows = [
    "| Example | Native, ms | Browser, ms | Ratio | First time: native | First time: browser |",
    "|---|--:|--:|--:|--:|--:|",
  ];
  const ratios = [];
  for (const name of EXAMPLES) {
    const state = checkState(read(`examples/${name}.ll`));
    const [native, browser]: [number[], number[]] = [[], []];
    await it.open(state);
    while (browser.length < RUNS) {
      browser.push(Number(await it.status.getAttribute("data-milliseconds")));
      child.stdin.write(`${JSON.stringify({ view: "check", ...state.check })}\n`);
      native.push(Number((await answers.next()).value));
      await it.press("Run again");
      await it.done();
    }
    const ratio = median(browser) / median(native);
    const cells = [median(native), median(browser), ratio, native[0], browser[0]];
    ratios.push(ratio);
    rows.push(`| \`${name}\` | ${cells.map((it) => it?.toFixed(1)).join(" | ")} |`);
  }
  child.stdin.end();
  console.log(rows.join("\n"));
  expect(Math.max(...ratios)).toBeLessThanOrEqual(MOST_RATIO);
});
