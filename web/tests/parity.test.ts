// The browser gives the verdicts that the command gives.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Inputs } from "../page/state.ts";
import { ROOT, checkState, expect, irlaw, objects, read, test } from "./support.ts";

const SETTINGS = {
  endian: { type: "string" },
  padding: { type: "string", default: "poison" },
  "padding-at": { type: "string", default: "any" },
  "max-vscale": { type: "string", default: "16" },
} as const;

/** The settings of each `EXPECT` line, less the byte order, since the page checks both. */
function settings(text: string): string[][] {
  const all = [...text.matchAll(/^; EXPECT (.*):/gm)].map(([, flags = ""]) => {
    const { values } = parseArgs({ args: flags.split(" ").filter(Boolean), options: SETTINGS });
    return [values.padding, values["padding-at"], values["max-vscale"]].join(" ");
  });
  return [...new Set(["poison any 16", ...all])].map((it) => it.split(" "));
}

test("on every case of the vector tests", async ({ playground: it }) => {
  const folder = "tests/cases/vectors";
  const [ours, theirs]: [string[], string[]] = [[], []];
  for (const name of readdirSync(join(ROOT, folder))) {
    const text = read(`${folder}/${name}`);
    for (const [padding = "", paddingAt = "", vscale = ""] of settings(text)) {
      const flags = ["--padding", padding, "--padding-at", paddingAt, "--max-vscale", vscale];
      const json = irlaw([
        "check",
        `${folder}/${name}`,
        "--json",
        "--endian=both",
        "--timeout=300",
        ...flags,
      ]);
      const label = (verdict?: string) => `${name} ${flags.join(" ")}: ${verdict}`;
      theirs.push(...objects<{ verdict: string }>(json).map((it) => label(it.verdict)));
      const options = { padding, paddingAt, maxVscale: Number(vscale), timeout: 300 };
      await it.open(checkState(text, options as Partial<Inputs["check"]>));
      ours.push(...(await it.verdicts()).map(label));
    }
  }
  console.log(`${ours.length} verdicts`);
  expect(theirs.length).toBeGreaterThan(180);
  expect(ours).toEqual(theirs);
});

test("on each shape of a grid", async ({ playground: it }) => {
  const path = "examples/shapes/lane-load.ll";
  type Shapes = { shapes: { refuted: { N: number; M: number }[]; where: string } };
  const orders = objects<Shapes>(
    irlaw(["check", path, "--json", "--endian=both", "--timeout=300"]),
  );
  await it.open(checkState(read(path), { timeout: 300 }));
  expect(orders).toHaveLength(2);
  for (const [at, { shapes }] of orders.entries()) {
    const squares = it.view.locator(".grid").nth(at).locator("td:not(.proved)");
    const titles = await squares.evaluateAll((all: HTMLElement[]) => all.map((it) => it.title));
    expect(titles.sort()).toEqual(
      shapes.refuted.map(({ N, M }) => `N=${N} M=${M}: refuted`).sort(),
    );
    await expect(it.view.locator(".guard")).toContainText(shapes.where);
  }
});
