// One pair: its verdicts side by side, its grid, and one of its counterexamples.

import { type Child, button, fill, h, lines, prose, scroller } from "../dom.ts";
import type { Editor } from "../editor.ts";
import { lineLink } from "../problems.ts";
import type { Counterexample, Pair, Verdict } from "../protocol.ts";
import { drawStrip, lightable } from "../strips.ts";
import { drawGrid } from "./grid.ts";
import { isSameInBoth } from "./summary.ts";

function card(verdict: Verdict, editor: Editor): HTMLElement {
  const { endian, verdict: name, reason, scope, place, notes } = verdict;
  return h(
    "div",
    { class: `card verdict ${name}`, "data-verdict": name, "data-endian": endian },
    h("h3", {}, `${endian}-endian`),
    h("p", { class: "word" }, name),
    h("p", {}, prose(reason), place && [", on ", lineLink(editor, place)]),
    scope && h("p", {}, scope),
    verdict.overridesLayout &&
      h("p", { class: "faint" }, "this overrides the module's data layout"),
    notes.map((note) => h("p", { class: "faint" }, prose(note))),
  );
}

function laneTable(lanes: NonNullable<Counterexample["lanes"]>): Child {
  const row = (key: "lane" | "source" | "target"): Child => {
    const cells = lanes.map(({ lane, differs, [key]: text }, at) => [
      lane > (lanes[at - 1]?.lane ?? lane) + 1 && h("td", {}, "…"),
      h(key === "lane" ? "th" : "td", {}, differs ? h("mark", {}, String(text)) : String(text)),
    ]);
    return h("tr", {}, h("th", { scope: "row" }, key), cells);
  };
  return scroller(
    "The two results",
    h("table", { class: "lanes" }, row("lane"), row("source"), row("target")),
  );
}

function folded(title: string, ...children: Child[]): Child {
  return h("details", {}, h("summary", {}, title), children);
}

function drawCounterexample(
  { smallest, counterexample: found }: Verdict,
  order: string,
  editor: Editor,
): Child {
  if (!found) return null;
  return [
    h("h3", {}, `Counterexample, ${order}`, smallest && `, for ${smallest.shape}`),
    found.difference && h("p", { class: "difference" }, found.difference),
    found.lanes && laneTable(found.lanes),
    found.origin &&
      h("p", {}, lineLink(editor, found.origin.place), ": ", prose(found.origin.message)),
    found.inputs.length > 0 && [h("h4", {}, "Input"), lines(found.inputs)],
    found.drawings.length > 0 && h("h4", {}, "Layout"),
    found.drawings.map(({ caption, strip }) => lightable(drawStrip(strip, caption))),
    found.legend.length > 0 && h("p", { class: "faint" }, found.legend.join(", ")),
    folded(
      "Both runs, step by step",
      h("h4", {}, "Source"),
      lines(found.source),
      h("h4", {}, "Target"),
      lines(found.target),
    ),
    smallest && folded(`The IR for ${smallest.shape}`, lines([smallest.text])),
  ];
}

/** `chose` is told when the reader picks the other counterexample. */
export function drawPair(
  pair: Pair,
  first: Verdict | undefined,
  editor: Editor,
  chose: (verdict: Verdict) => void,
): HTMLElement {
  const details = h("div", { class: "counterexample" });
  const isSame = isSameInBoth(pair);
  const refuted = pair.verdicts.filter((it) => it.counterexample && !isSame);
  const buttons = refuted.map((verdict) =>
    button(`${verdict.endian}-endian`, () => {
      show(verdict);
      chose(verdict);
    }),
  );
  const show = (shown: Verdict): void => {
    buttons.forEach((it, at) => it.setAttribute("aria-pressed", String(refuted[at] === shown)));
    fill(
      details,
      drawCounterexample(shown, isSame ? "in both byte orders" : `${shown.endian}-endian`, editor),
    );
  };
  if (first) show(first);
  return h(
    "section",
    { class: "pair" },
    h("h2", {}, h("code", {}, pair.title)),
    h(
      "div",
      { class: "verdicts" },
      pair.verdicts.map((it) => card(it, editor)),
    ),
    pair.guard && pair.guard.length > 0 && h("pre", { class: "guard" }, pair.guard.join("\n")),
    pair.grid && drawGrid(pair.grid),
    refuted.length > 1 && h("p", { class: "orders" }, "Show the counterexample for ", buttons),
    details,
  );
}

export function drawUnchecked(title: string): HTMLElement {
  return h(
    "h2",
    { class: "unchecked" },
    h("code", {}, title),
    h("span", { class: "faint" }, " has no verdict yet"),
  );
}
