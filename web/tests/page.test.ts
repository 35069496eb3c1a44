// The page as a whole: keys, widths, themes, and input that looks like markup.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { ROOT, checkState, expect, read, test } from "./support.ts";

test("it works by keyboard alone", async ({ playground: it, page }) => {
  const reach = async (target: ReturnType<typeof page.locator>, key = "Tab") => {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press(key);
      if (await target.evaluate((it) => it === document.activeElement)) return;
    }
    throw new Error(`${key} does not reach ${target.toString()}`);
  };
  await reach(it.view.getByRole("combobox", { name: "Example" }));
  await page.keyboard.press("ArrowDown");
  await expect(it.status).toHaveAttribute("data-verdict", "proved");
  await reach(it.editor);
  await page.keyboard.type("oops\n");
  await expect(it.status).toHaveAttribute("data-verdict", "error");
  await reach(it.view.getByRole("button", { name: "line 1" }));
  await reach(page.getByRole("button", { name: "Copy link" }), "Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByText("The link is copied.")).toBeVisible();
  await reach(page.getByRole("tab", { name: "Check" }), "Shift+Tab");
  await page.keyboard.press("ArrowLeft");
  await expect(it.view).toHaveAccessibleName("Hints");
});

test("text from the input stays text", async ({ playground: it, page }) => {
  const tag = "<img src=x onerror=alert(1)><script>alert(1)</script>";
  const fold = read("examples/first-lane.ll")
    .replaceAll("%word", `%"${tag}"`)
    .replace(/@(src|tgt)/g, `@"$1_${tag}"`);
  const module = read("examples/hints/boolean-switches.ll")
    .replace("@clear", `@"${tag}"`)
    .replace("unroll.count", tag);
  for (const state of [
    checkState(fold),
    checkState(fold.replace(`i32 %"${tag}"`, `i32 %"${tag}2"`)),
    { view: "hints", hints: { text: module, from: "", to: "llvm24" } },
    {
      view: "layout",
      layout: { type: "i8", value: `1 ; ${tag}`, cast: "", padding: "zero", paddingAt: "any" },
    },
  ]) {
    await it.open(state);
    await expect(it.view.locator(".output")).toContainText("<img src=x onerror");
    await expect(page.locator("main img:not(.cm-widgetBuffer), main script")).toHaveCount(0);
  }
});

// The screenshots are in target/playground-tests.
for (const [device, width, height] of [
  ["desktop", 1280, 800],
  ["phone", 360, 740],
] as const) {
  for (const colorScheme of ["light", "dark"] as const) {
    test(`each view fits a ${device}, in ${colorScheme}`, async ({ playground: it, page }, {
      outputDir,
    }) => {
      await page.setViewportSize({ width, height });
      await page.emulateMedia({ colorScheme });
      const paper = colorScheme === "light" ? "rgb(255, 255, 255)" : "rgb(20, 23, 28)";
      await expect(page.locator("body")).toHaveCSS("background-color", paper);
      for (const [name, tab, example] of [
        ["check", "Check", "Lane 0 by truncation"],
        ["lanes", "Check", "select as and"],
        ["grid", "Check", "Loading one lane alone"],
        ["layout", "Layout", "Lanes across bytes"],
        ["hints", "Hints", "Hints with booleans"],
        ["lint", "Hints", "Hints that do nothing"],
      ] as const) {
        await it.tab(tab);
        await it.choose("Example", example);
        await page.screenshot({
          path: `${outputDir}/../${name}-${device}-${colorScheme}.png`,
          fullPage: true,
          animations: "disabled",
        });
        expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(width);
      }
    });
  }
}

test("`serve` shows the site on loopback", async ({ page }) => {
  const server = spawn("scripts/playground", ["serve", "0"], {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const [line] = (await once(server.stdout, "data")) as [Buffer];
    await page.goto(/http:\/\/127\.0\.0\.1:\d+\//.exec(line.toString())?.[0] ?? line.toString());
    await expect(page.locator("[data-verdict]").first()).toHaveAttribute("data-verdict", "refuted");
  } finally {
    server.kill();
  }
});
