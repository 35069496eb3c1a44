import { expect, irlaw, objects, read, test } from "./support.ts";

test("a module is migrated, and the text is that of the command", async ({ playground: it }) => {
  await it.tab("Hints");
  await expect(it.view.locator(".modes tr", { hasText: "unroll.count" }).first()).toHaveText(
    /^unroll.*ForcedByUser/,
  );
  await expect(it.view.locator("del").last()).toHaveText(
    '-!3 = !{!"llvm.loop.distribute.enable", i1 false}',
  );
  await expect(it.view.locator("ins").last()).toHaveText(
    '+!3 = !{!"llvm.loop.distribute.disable"}',
  );
  expect(await it.copy("Copy Markdown")).toContain("```diff\n@@ -");

  await it.paste(read("examples/hints/followup.ll"));
  await it.done();
  await expect(it.view.locator(".loop h4")).toContainText("followup_coincident");
  const migrated = await it.copy("Copy the migrated text");
  expect(migrated).toBe(
    irlaw(["hints", "migrate", "examples/hints/followup.ll", "--to", "llvm24"]),
  );
  await it.paste(migrated);
  await expect(it.status).toContainText(
    "read as llvm24; 0 errors and 0 warnings; the migration changes nothing",
  );
});

test("the findings are those of the command", async ({ playground: it }) => {
  for (const path of ["examples/hints/misspelt.ll", "tests/cases/hints/wild.ll"]) {
    const lint = irlaw(["hints", "lint", path, "--dialect", "llvm23", "--json"]);
    const found = objects<{ severity: string; code: string; line: number }>(lint);
    expect(found.length).toBeGreaterThan(1);
    await it.open({ view: "hints", hints: { text: read(path), from: "llvm23", to: "llvm24" } });
    const shown = await it.view.locator(".problems").first().locator("li").allTextContents();
    expect(shown.map((it) => it.split(":")[0])).toEqual(
      found.map((it) => `${it.severity}[${it.code}] on line ${it.line}`),
    );
  }
});

test("a module that cannot be read has its error once", async ({ playground: it }) => {
  await it.tab("Hints");
  await it.paste(read("examples/hints/followup.ll").replace("!3 = ", "!33 = "));
  await expect(it.view.locator(".problems li")).toHaveCount(1);
  await expect(it.view.locator(".cm-lintRange-error")).toHaveText("!3");
});
