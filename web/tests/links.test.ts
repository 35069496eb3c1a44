import { checkState, expect, fragment, read, test } from "./support.ts";

const SUM = read("examples/wrong/double-as-sum.ll");

test("a link is shared, and opens all three views as they were", async ({ playground: it }) => {
  const text = `; größe 😀\n${SUM}`;
  await it.tab("Layout");
  await it.view.getByLabel("Value").fill("<7, 7, 7, 7, poison>");
  await it.tab("Hints");
  await it.choose("Migrate to", "fused");
  await it.tab("Check");
  await it.paste(text);
  await it.choose("Time limit", "30 s");
  await it.view.getByRole("checkbox", { name: "Undef inputs" }).uncheck();
  const link = await it.copy("Copy link");
  expect(link.startsWith(`${it.address}#v1=`)).toBe(true);

  await it.load(new URL(link).hash);
  expect(await it.verdicts()).toEqual(["proved", "proved"]);
  expect(await it.text()).toBe(text);
  await expect(it.view.getByRole("combobox", { name: "Time limit" })).toHaveValue("30");
  await it.tab("Layout");
  await expect(it.view.getByLabel("Value")).toHaveValue("<7, 7, 7, 7, poison>");
  await it.tab("Hints");
  await expect(it.view.getByRole("combobox", { name: "Migrate to" })).toHaveValue("fused");
});

test("a reload keeps what was typed", async ({ playground: it, page }) => {
  await it.paste(SUM);
  await expect(page).toHaveURL(/#v1=/);
  await page.reload();
  expect(await it.text()).toBe(SUM);
});

test("the Markdown has the link, the text and the verdicts", async ({ playground: it }) => {
  const text = `; \`\`\`\` @someone\n${SUM}`;
  await it.open(checkState(text));
  const markdown = await it.copy("Copy Markdown");
  expect(markdown).toContain(`\n\`\`\`\`\`llvm\n${text}\`\`\`\`\`\n`);
  expect(markdown).toContain("refuted: @src => @tgt (both byte orders)");
  expect(markdown).toContain("i8 %x = undef");
  await it.load(/\]\([^#]*(#[^)]*)\)/.exec(markdown)?.[1]);
  expect(await it.text()).toBe(text);
});

test("with no clipboard, the link is shown", async ({ playground: it, page }) => {
  await page.evaluate(
    () => Object.defineProperty(navigator, "clipboard", { value: undefined }) && null,
  );
  await it.press("Copy link");
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveValue(/#v1=/);
});

test("a damaged link gets a message, and costs nothing that was typed", async ({
  playground: it,
  page,
}) => {
  const whole = fragment(checkState(SUM));
  const flipped = whole.slice(0, 90) + (whole[90] === "A" ? "B" : "A") + whole.slice(91);
  const damaged = [
    whole.slice(0, -4),
    whole.slice(0, 60),
    flipped,
    "#v1=",
    "#%zz<b>",
    fragment(checkState(SUM), 0),
    fragment(null),
    fragment({ view: "check" }),
    fragment(checkState(SUM, { timeout: -1 as 1 })),
    fragment({ view: "check", check: { ...checkState(SUM).check, assumes: "more" } }),
    fragment(checkState(" ".repeat(40 << 20))),
  ];
  for (const hash of damaged) {
    await it.load(hash);
    await expect(page.getByRole("alert"), hash.slice(0, 80)).toContainText("damaged");
  }
  await it.load(fragment(checkState(SUM), 2));
  await expect(page.getByRole("alert")).toContainText("later release");

  await it.load(`${whole.replaceAll("=", "%3D")}).`);
  await expect(page.getByRole("alert")).toBeEmpty();
  await page.evaluate((hash) => (location.hash = hash), flipped);
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expect.poll(() => page.url()).not.toContain(flipped);
  await page.reload();
  expect(await it.text()).toBe(SUM);
});

// No later change may edit this link, or what it is expected to give.
test("a link of version 1 opens", async ({ playground: it }) => {
  await it.load(read("web/tests/links/v1.txt").trim());
  expect(await it.verdicts()).toEqual(["proved", "proved"]);
  expect(await it.copy("Copy Markdown")).toContain(
    "--padding undef --padding-at low --max-vscale 4 --timeout 30 --disable-undef-input --disable-poison-input",
  );
  await it.tab("Layout");
  await expect(it.view.getByRole("heading", { level: 2 })).toHaveText("<2 x i4> <1, 2> as i8");
  await it.tab("Hints");
  await expect(it.status).toContainText("1 loop, read as llvm23");
  await expect(it.view.locator("ins")).toContainText('"llvm.loop.distribute.disable"');
});
