// The Layout view.

import { field, paddingControls } from "./controls.ts";
import { type Child, fill, h } from "./dom.ts";
import { LAYOUTS } from "./examples.ts";
import { fenced, indented } from "./markdown.ts";
import { problemList, problemText } from "./problems.ts";
import { type Picture, ofKind } from "./protocol.ts";
import type { Inputs } from "./state.ts";
import { drawStrip, lightable, stripText } from "./strips.ts";
import type { Parts } from "./view.ts";

function draw(picture: Picture): Child {
  const panels = picture.panels.map(({ endian, strips }) =>
    h(
      "section",
      { class: "card" },
      h("h3", {}, `${endian}-endian`),
      strips.map((it) => drawStrip(it, it.title)),
    ),
  );
  return [
    h("h2", {}, h("code", {}, picture.title)),
    lightable(h("div", { class: "panels" }, panels)),
    [...picture.notes, "Point at a lane to light up its bits and bytes."].map((note) =>
      h("p", { class: "faint" }, note),
    ),
  ];
}

function text({ title, panels, notes }: Picture): string[] {
  const lines = panels.flatMap(({ endian, strips }) => [
    `${endian}-endian`,
    ...indented(strips.map((strip) => strip.title.padEnd(10) + stripText(strip))),
  ]);
  return [title, ...lines, ...notes];
}

export function layoutParts(): Parts<Inputs["layout"]> {
  const controls = {
    type: field("Type", "<3 x i3>"),
    value: field("Value", "optional"),
    cast: field("Bitcast to", "optional"),
    ...paddingControls(),
  };
  return {
    controls,
    bar: Object.values(controls).map((control) => control.element),
    examples: LAYOUTS,
    show(output, events, isWhole) {
      const [picture] = ofKind(events, "picture");
      fill(output, problemList(ofKind(events, "problem")), picture && draw(picture));
      return { text: picture?.facts ?? (isWhole ? "This cannot be drawn." : "") };
    },
    markdown: (_, events) =>
      fenced("text", [
        ...ofKind(events, "problem").map(problemText),
        ...ofKind(events, "picture").flatMap(text),
      ]),
  };
}
