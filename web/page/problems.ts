// Errors and findings, as a list whose entries lead to their lines.

import { type Child, button, h, prose } from "./dom.ts";
import type { Editor } from "./editor.ts";
import type { Place, Problem } from "./protocol.ts";

export function lineLink(editor: Editor, place: Place): HTMLElement {
  return button(`line ${String(place.line)}`, () => editor.goTo(place), "link");
}

function label({ level, code }: Problem): string {
  return code ? `${level}[${code}]` : level;
}

export function problemList(problems: Problem[], editor?: Editor): Child {
  const entry = (problem: Problem): Child =>
    h(
      "li",
      { class: problem.level },
      h("strong", {}, label(problem)),
      editor && problem.place && [" on ", lineLink(editor, problem.place)],
      ": ",
      prose(problem.message),
      problem.fix && h("div", { class: "faint" }, "Fix: ", prose(problem.fix)),
    );
  return problems.length > 0 && h("ul", { class: "problems" }, problems.map(entry));
}

export function problemText(problem: Problem): string {
  const line = problem.place ? ` on line ${String(problem.place.line)}` : "";
  return `${label(problem)}${line}: ${problem.message}`;
}

export function hasError(problems: Problem[]): boolean {
  return problems.some((problem) => problem.level === "error");
}
