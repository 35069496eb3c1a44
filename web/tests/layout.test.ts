import { expect, irlaw, objects, test } from "./support.ts";

test("the bytes are those of the command", async ({ playground: it }) => {
  await it.tab("Layout");
  await it.view.getByLabel("Type").fill("<3 x i5>");
  await it.view.getByLabel("Value").fill("<1, 30, 9>");
  await expect(it.status).toContainText("size 15 bits");
  const orders = objects<{ bytes: string[] }>(
    irlaw(["layout", "<3 x i5>", "<1, 30, 9>", "--json"]),
  );
  await expect(it.view.locator("[data-strip=memory] .foot")).toHaveText(
    orders.flatMap((it) => it.bytes.map((byte) => `0x${byte}`)),
  );
});

test("pointing at a lane, or focusing it, lights up its bits and bytes", async ({
  playground: it,
  page,
}) => {
  await it.tab("Layout");
  const lane = (number: number) =>
    it.view.locator(`[data-strip=register] [data-lane="${number}"]`).first();
  const memory = it.view.locator("[data-strip=memory]").first();
  await lane(2).hover();
  await expect(memory.locator(".lit small")).toHaveText(["2[1:0]*", "2[2]*"]);
  await expect(memory.locator(".box:has(.lit) > small:first-child")).toHaveText([
    "address +0",
    "+1",
  ]);
  await expect(it.view.locator("[data-strip=integer] .lit b")).toHaveText(["110", "110"]);
  await page.mouse.move(0, 0);
  await expect(it.view.locator(".lit")).toHaveCount(0);
  await lane(3).focus();
  await page.keyboard.press("Tab");
  await expect(memory.locator(".lit b")).toHaveText(["101"]);
});

test("an error names its field", async ({ playground: it }) => {
  await it.tab("Layout");
  for (const [label, text] of [
    ["Bitcast to", "i16"],
    ["Value", "<1>"],
    ["Type", "<3 x"],
  ] as const) {
    await it.view.getByLabel(label).fill(text);
    await expect(it.view.locator(".problems")).toContainText(`${label}: `);
  }
});

test("each example is drawn", async ({ playground: it }) => {
  await it.tab("Layout");
  const titles = await it.view
    .getByRole("combobox", { name: "Example" })
    .locator("option:enabled")
    .allTextContents();
  expect(titles.length).toBeGreaterThan(1);
  for (const title of titles) {
    await it.choose("Example", title);
    await expect(it.view.locator("[data-strip=memory]"), title).toHaveCount(2);
  }
});

test("an ordinary type is drawn whole, even with the value of another", async ({
  playground: it,
}) => {
  await it.tab("Layout");
  await it.view.getByLabel("Type").fill("<8 x i32>");
  await expect(it.view.locator(".problems")).toContainText("Value: ");
  await expect(it.view.locator("[data-strip=memory]").first().locator(".box")).toHaveCount(32);
});
