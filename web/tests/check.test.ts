import { checkState, expect, read, test } from "./support.ts";

const SELECT = read("examples/select-to-and.ll");

test("it opens on a checked example, with the byte orders side by side", async ({
  playground: it,
}) => {
  expect(await it.verdicts()).toEqual(["proved", "refuted"]);
  await expect(it.status).toHaveAttribute("data-verdict", "refuted");
  const [little, big] = await Promise.all(
    ["little", "big"].map((order) => it.view.locator(`[data-endian=${order}]`).boundingBox()),
  );
  expect(little?.y).toBe(big?.y);
  await expect(it.line("%word = bitcast").locator(".value")).toHaveText(/^%word = \d+$/);
  await expect(it.line("%word = bitcast").locator(".ll-keyword").first()).toHaveText("bitcast");
  await expect(it.view.locator(".strip figcaption")).toContainText("big-endian: %word = bitcast");
});

test("a fold is edited, refuted and mended", async ({ playground: it, page }) => {
  await it.paste(SELECT);
  await it.done();
  expect(await it.verdicts()).toEqual(["refuted", "refuted"]);
  const lane =
    /lane (\d) of/.exec((await it.view.locator(".difference").textContent()) ?? "")?.[1] ?? "none";
  await expect(it.view.locator(".lanes mark")).toHaveText([lane, "0", "poison"]);
  await expect(it.line("ret <4 x i1> %both").locator("mark")).toHaveText(["0", "poison"]);
  await expect(it.view.locator(".cm-lintRange-warning").first()).toContainText("shifted");

  await it.view.getByRole("button", { name: /^line/ }).click();
  for (const key of ["ArrowDown", "End", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("%frozen = freeze <4 x i1> %zero");
  await it.line("%both = and").click();
  for (const key of ["End", "Backspace", "Backspace", "Backspace", "Backspace"])
    await page.keyboard.press(key);
  await page.keyboard.type("frozen");
  await expect(it.status).toHaveAttribute("data-verdict", "proved");
  expect(await it.verdicts()).toEqual(["proved", "proved"]);
  await expect(it.view.locator(".value")).toHaveCount(0);
});

test("no verdict outlives a change of its text", async ({ playground: it }) => {
  const left = await it.view
    .getByRole("checkbox", { name: "Undef inputs" })
    .evaluate((box: HTMLElement) => {
      box.click();
      return document.querySelectorAll("[data-verdict]").length;
    });
  expect(left).toBe(0);
});

test("an error is marked on its line", async ({ playground: it }) => {
  await it.paste(
    SELECT.replace("%mask, %zero", "%mask, %nothing").replace(
      "  %both = and",
      '  %"größe😀" = and',
    ),
  );
  await expect(it.status).toHaveAttribute("data-verdict", "error");
  await expect(it.view.locator(".problems")).toContainText("line 14");
  await expect(it.view.locator(".cm-lintRange-error")).toHaveText("%nothing");
  expect(await it.verdicts()).toEqual([]);
});

test("what is no pair is an error, and half of one is named", async ({ playground: it }) => {
  const half = "define void @src_b() {\n  ret void\n}\n";
  for (const [text, words] of [
    ["", "empty"],
    ["declare void @f()", "no pair"],
    [half, "@tgt_b is not defined"],
    [`${half}define void @tgt_b(i8 %x) {\n  ret void\n}`, "signatures differ"],
    ["; FOR N = 1..4\ndefine i${N - 1} @src(", "with N=1"],
    ["\ud800\0", "error"],
  ] as const) {
    await it.open(checkState(text));
    await expect(it.status).toHaveAttribute("data-verdict", "error");
    await expect(it.view.locator(".problems")).toContainText(words);
  }
  await it.open(checkState(read("examples/saturating-add.ll") + half + half.replace("_b", ".b")));
  await expect(it.status).toContainText("2 functions not checked");
});

test("a file as Windows saves it gives the same result", async ({ playground: it }) => {
  await it.paste(`\ufeff${SELECT.replaceAll("\n", "\r\n")}`);
  await it.done();
  await expect(it.line("ret <4 x i1> %both").locator("mark")).toHaveText(["0", "poison"]);
});

test("the controls change the verdict", async ({ playground: it }) => {
  await it.choose("Example", "x * 2 as x + x");
  expect(await it.verdicts()).toEqual(["refuted", "refuted"]);
  await it.view.getByRole("checkbox", { name: "Undef inputs" }).uncheck();
  await expect(it.status).toHaveAttribute("data-verdict", "proved");
  await expect(it.status).toContainText("with --disable-undef-input");
  await expect(it.view.locator(".verdict").first()).toContainText("every input that is not undef");
  expect(await it.copy("Copy Markdown")).toContain("--endian both --disable-undef-input\n");

  await it.open(checkState(read("tests/cases/vectors/padding-read-as-zero.ll")));
  const before = await it.verdicts();
  await it.choose("Padding", "zero");
  expect([before[0], (await it.verdicts())[0]]).toEqual(["refuted", "proved"]);
});

test("either byte order's counterexample can be shown", async ({ playground: it }) => {
  await it.choose("Example", "A bitcast of uneven lanes");
  const value = it.line("%r = bitcast").locator(".value");
  await expect(value).toHaveText("%r = <131073, 768>");
  await it.press("big-endian");
  await expect(value).toHaveText("%r = <256, 131075>");
  await expect(it.view.locator(".box.differs")).toHaveCount(1);
});

test("a byte of memory that differs is marked", async ({ playground: it }) => {
  await it.choose("Example", "Storing one bit of a mask");
  await expect(it.line("ret void").locator(".value")).toHaveText([/^leaves obj1/, /^leaves obj1/]);
});

test("a rewrite with FOR lines shows its grid and its guard", async ({ playground: it }) => {
  await it.choose("Example", "A sign as a bit of a mask");
  expect(await it.verdicts()).toEqual(["proved", "refuted"]);
  const [little, big] = [0, 1].map((at) => it.view.locator(".grid").nth(at));
  await expect(little!.locator("td.proved")).toHaveCount(512);
  await expect(big!.locator("td.proved")).toHaveCount(32);
  await expect(big!.getByTitle("N=2 M=7:")).toHaveText("x");
  await expect(it.view.locator(".guard")).toContainText("; WHERE");
  await expect(it.line("%mask = bitcast").locator(".value")).toHaveText(/%mask = /);
});

test("each example has the verdict of its group", async ({ playground: it }) => {
  const groups = {
    "Right on every target": "proved",
    "Famous wrong folds": "refuted",
    "Faults of LLVM 22": "refuted",
  };
  for (const [group, verdict] of Object.entries(groups)) {
    const titles = await it.view.locator(`optgroup[label="${group}"] option`).allTextContents();
    expect(titles.length).toBeGreaterThan(1);
    for (const title of titles) {
      await it.choose("Example", title);
      await expect(it.status, title).toHaveAttribute("data-verdict", verdict);
    }
  }
});

test("undo, the menu and Back each bring back what an example replaced", async ({
  playground: it,
  page,
}) => {
  await it.paste("; mine");
  await it.choose("Time limit", "60 s");
  await it.choose("Example", "select as and");
  await it.choose("Example", "x * 2 as x + x");
  await it.choose("Example", "Your own");
  expect(await it.text()).toBe("; mine");

  await it.choose("Example", "select as and");
  await expect.poll(() => page.evaluate(() => history.length)).toBeGreaterThan(3);
  const mine = await page.evaluate(() => navigation.entries().at(-2)?.url);
  await expect(page).not.toHaveURL(mine ?? "");
  await page.goBack();
  await expect(it.view.getByRole("combobox", { name: "Time limit" })).toHaveValue("60");
  expect(await it.text()).toBe("; mine");

  await it.choose("Example", "select as and");
  await it.editor.click();
  await page.keyboard.press("ControlOrMeta+z");
  expect(await it.text()).toBe("; mine");
});

test("the call that differs is marked, once for both byte orders", async ({ playground: it }) => {
  const side = (name: string, last: number) =>
    `define void @${name}() {\n  call void @use(i8 0)\n  call void @use(i8 ${last})\n  ret void\n}\n`;
  await it.open(checkState(`declare void @use(i8)\n${side("src", 1)}${side("tgt", 2)}`));
  await expect(it.view.locator(".cm-line:has(mark)")).toHaveText(/i8 2.*differs/);
  await expect(it.view.getByRole("heading", { name: "Counterexample" })).toContainText(
    "in both byte orders",
  );
});

test("a verdict says that it overrides the module's byte order", async ({ playground: it }) => {
  await it.open(checkState(`target datalayout = "e"\n${read("examples/first-lane.ll")}`));
  await expect(it.status).toHaveText(/refuted on big-endian \(not the module's order\)/);
  await expect(it.view.locator(".verdict", { hasText: "overrides" })).toHaveAttribute(
    "data-endian",
    "big",
  );
});
