// The Hints view.

import { copy } from "./clipboard.ts";
import { choice } from "./controls.ts";
import { diffLines, drawDiff } from "./diff.ts";
import { type Child, button, count, fill, h, prose, scroller } from "./dom.ts";
import { Editor } from "./editor.ts";
import { MODULES } from "./examples.ts";
import { fenced, indented } from "./markdown.ts";
import { lineLink, problemList, problemText } from "./problems.ts";
import { type Event, type Loops, type Meaning, type Migration, ofKind } from "./protocol.ts";
import { CHOICES, type Inputs } from "./state.ts";
import type { Parts } from "./view.ts";

const NO_MODE = "every mode is Unspecified";
/** More loops than this would make the page slow. */
const MOST_LOOPS = 200;

function drawMeaning({ modes, rejected }: Meaning): Child {
  const row = ([aspect, value, hint]: string[]): Child =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, aspect),
      h("td", {}, value),
      h("td", {}, h("code", {}, hint)),
    );
  return [
    rejected.map((hint) =>
      h("p", { class: "error" }, "The verifier rejects ", h("code", {}, hint)),
    ),
    modes.length > 0 && scroller("Modes", h("table", { class: "modes" }, modes.map(row))),
    modes.length + rejected.length === 0 && h("p", { class: "faint" }, NO_MODE),
  ];
}

function drawLoops({ loops }: Loops, editor: Editor): Child {
  const cards = loops.slice(0, MOST_LOOPS).map(({ place, own, followups }) =>
    h(
      "section",
      { class: "card loop" },
      h("h3", {}, h("code", {}, own.title), " ", lineLink(editor, place)),
      drawMeaning(own),
      followups.map((it) => [h("h4", {}, h("code", {}, it.title)), drawMeaning(it)]),
    ),
  );
  const rest = `The first ${String(MOST_LOOPS)} loops are shown. \`irlaw hints show\` lists them all.`;
  return [cards, loops.length > MOST_LOOPS && h("p", {}, prose(rest))];
}

function outcome({ after, edits, left, unused }: Migration): string {
  if (after === null) return "no spelling keeps the meaning, so nothing is migrated";
  return [
    edits ? `the migration makes ${count(edits, "edit")}` : "the migration changes nothing",
    left > 0 && `${count(left, "spelling")} must be mended by hand`,
    unused > 0 && `${count(unused, "spelling")} in metadata that no loop uses will stay`,
  ]
    .filter(Boolean)
    .join("; ");
}

function drawMigration(migration: Migration, editor: Editor): Child {
  const { before, after, edits, problems } = migration;
  const changes = after !== null &&
    edits > 0 && [
      drawDiff(diffLines(before, after)),
      button("Copy the migrated text", () => void copy("The migrated text", after)),
    ];
  return [
    h("h2", {}, "Migration"),
    changes || h("p", {}, outcome(migration)),
    problemList(problems, editor),
  ];
}

function summary(events: Event[]): string {
  const problems = ofKind(events, "problem");
  const found = ["error", "warning"].map((level) =>
    count(problems.filter((it) => it.level === level).length, level),
  );
  const loops = ofKind(events, "loops").map(
    (it) => `${count(it.loops.length, "loop")}, read as ${it.dialects.join(" or ")}`,
  );
  return [...loops, found.join(" and "), ...ofKind(events, "migration").map(outcome)].join("; ");
}

function meaningText({ title, modes, rejected }: Meaning): string[] {
  const rows = modes.map(
    ([aspect, value, hint]) => `${aspect.padEnd(24)} ${value.padEnd(17)} ${hint}`,
  );
  const all = [...rejected.map((hint) => `the verifier rejects ${hint}`), ...rows];
  return [title, ...indented(all.length > 0 ? all : [NO_MODE])];
}

function markdown(_: unknown, events: Event[]): string[] {
  const migrations = ofKind(events, "migration");
  const loops = ofKind(events, "loops").flatMap((it) => it.loops);
  const problems = [...ofKind(events, "problem"), ...migrations.flatMap((it) => it.problems)];
  const modes = loops.flatMap((it) => [
    ...meaningText(it.own),
    ...indented(it.followups.flatMap(meaningText)),
  ]);
  return [
    ...fenced("text", [...modes, ...problems.map(problemText)]),
    ...fenced(
      "diff",
      migrations.flatMap((it) => diffLines(it.before, it.after ?? it.before)),
    ),
  ];
}

export function hintsParts(edited: () => void): Parts<Inputs["hints"]> {
  const editor = new Editor("A module with loop hints", edited);
  const controls = {
    text: editor,
    from: choice(
      "Read as",
      "--dialect, --from",
      ["", ...CHOICES.dialect] as const,
      (it) => it || "what it shows",
    ),
    to: choice("Migrate to", "--to", CHOICES.dialect),
  };
  return {
    controls,
    bar: [controls.from.element, controls.to.element],
    input: editor.element,
    examples: MODULES,
    show(output, events, isWhole) {
      const problems = ofKind(events, "problem");
      editor.mark(problems);
      fill(
        output,
        problems.length > 0 && [h("h2", {}, "Findings"), problemList(problems, editor)],
        ofKind(events, "loops").map(
          (it) => it.loops.length > 0 && [h("h2", {}, "Loops"), drawLoops(it, editor)],
        ),
        ofKind(events, "migration").map((it) => drawMigration(it, editor)),
      );
      return { text: isWhole ? summary(events) : "" };
    },
    markdown,
  };
}
