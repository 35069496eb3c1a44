// A check that does not end well costs that check alone.

import { type Playground, checkState, expect, fragment, read, test } from "./support.ts";

/** It holds because 2^127 - 1 is a prime, which is far beyond any SAT solver. */
const ENDLESS = `define i1 @src_prime(i100 noundef %a, i100 noundef %b) {
  %x = zext i100 %a to i200
  %y = zext i100 %b to i200
  %product = mul i200 %x, %y
  %r = icmp eq i200 %product, 170141183460469231731687303715884105727
  ret i1 %r
}
define i1 @tgt_prime(i100 noundef %a, i100 noundef %b) {
  ret i1 false
}
`;
const EASY = read("examples/saturating-add.ll");

async function goesOn(it: Playground, text: string) {
  expect(await it.text()).toBe(text);
  await it.paste(EASY);
  await expect(it.status).toHaveAttribute("data-verdict", "proved");
}

test("a long check is stopped, and the pairs before it keep their verdicts", async ({
  playground: it,
}) => {
  await it.follow(fragment(checkState(EASY + ENDLESS, { timeout: 300 })));
  await expect(it.view.getByRole("progressbar")).toHaveAttribute("value", "1");
  await expect.poll(() => it.verdicts()).toEqual(["proved", "proved"]);
  await it.press("Stop");
  await expect(it.status).toHaveText("Stopped. 2 pairs: 1 proved, 1 not checked");
  expect(await it.copy("Copy Markdown")).toContain("not checked: @src_prime");
  await expect(it.status).toHaveAttribute("data-verdict", "unknown");
  expect(await it.verdicts()).toEqual(["proved", "proved"]);
  await goesOn(it, EASY + ENDLESS);
});

test("typing ends a long check", async ({ playground: it }) => {
  await it.follow(fragment(checkState(ENDLESS, { timeout: 300 })));
  await goesOn(it, ENDLESS);
});

test("a pair that runs out of time is unknown, and the next is checked", async ({
  playground: it,
}) => {
  const same = "define void @src() {\n  ret void\n}\ndefine void @tgt() {\n  ret void\n}\n";
  await it.open(checkState(ENDLESS + same, { timeout: 1 }));
  expect(await it.verdicts()).toEqual(["unknown", "unknown", "proved", "proved"]);
  await expect(it.view.locator(".verdict").first()).toContainText("out of time");
});

test("a crash of the engine loses nothing", async ({ playground: it, page }) => {
  await page.workers()[0]!.evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("planted");
    };
  });
  const text = read("examples/first-lane.ll");
  await it.paste(text);
  await expect(it.status).toHaveAttribute("data-state", "failed");
  await expect(it.status).toHaveAttribute("data-verdict", "unknown");
  await expect(it.status).toContainText("crashed");
  await goesOn(it, text);
});

test("a crash on one pair leaves the others their verdicts", async ({ playground: it, page }) => {
  await page.workers()[0]!.evaluate(() => {
    const post = (self as unknown as Worker).postMessage.bind(self);
    self.postMessage = (message: unknown) => {
      if (String(message).includes('"title":"@src_b')) throw new RangeError("planted");
      post(message);
    };
  });
  const pair = (name: string) =>
    read("examples/first-lane.ll").replace(/@(src|tgt)/g, `@$1_${name}`);
  await it.open(checkState(pair("a") + pair("b") + pair("c")));
  expect(await it.verdicts()).toEqual([
    "proved",
    "refuted",
    "unknown",
    "unknown",
    "proved",
    "refuted",
  ]);
  await expect(it.view.locator(".verdict").nth(2)).toContainText("crashed");
});

test("an engine that says nothing is ended", async ({ playground: it, page }) => {
  await page.clock.install();
  await page.workers()[0]!.evaluate(() => (onmessage = null));
  await it.press("Run again");
  await page.clock.fastForward("01:00");
  await expect(it.status).toContainText("far past its time limit");
  await it.press("Run again");
  await it.done();
  expect(await it.verdicts()).toEqual(["proved", "refuted"]);
});

test("offsets beyond 32 bits are not cut short", async ({ playground: it }) => {
  const load = (offset: bigint) => `
  %q = getelementptr i8, ptr %p, i64 ${offset}
  store i16 258, ptr %p, align 1
  %r = load i8, ptr %q
  ret i8 %r`;
  await it.open(
    checkState(
      `define i8 @src(ptr %p) {${load(1n << 32n)}\n}\ndefine i8 @tgt(ptr %p) {${load(0n)}\n}`,
    ),
  );
  expect(await it.verdicts()).toEqual(["refuted", "refuted"]);
});

test("sizes beyond 32 bits are unsupported, as in the command", async ({ playground: it }) => {
  for (const [type, instruction] of [
    ["b65536", "extractelement <65536 x b65536> zeroinitializer, i32 65535"],
    ["<4 x i8>", "call <4 x i8> @llvm.matrix.transpose.v4i8(<4 x i8> %v, i32 1073741825, i32 4)"],
    [
      "<4 x i8>",
      "call <4 x i8> @llvm.matrix.multiply.v4i8.v4i8.v4i8(<4 x i8> %v, <4 x i8> %v, i32 2, i32 2147483650, i32 2)",
    ],
  ]) {
    const source = `define ${type} @src(<4 x i8> %v) {\n  %r = ${instruction}\n  ret ${type} %r\n}\n`;
    await it.open(
      checkState(`${source}define ${type} @tgt(<4 x i8> %v) {\n  ret ${type} poison\n}`),
    );
    expect(await it.verdicts(), instruction).toEqual(["unsupported", "unsupported"]);
  }
});
