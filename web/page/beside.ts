// Shows the values of a counterexample at the ends of the editor's lines. After an edit they stay,
// faded, until the next answer, so that no line jumps.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { type Child, h } from "./dom.ts";
import type { LineValue } from "./protocol.ts";

/** A line in a loop has a value for each turn, and shows the last few. */
const MOST_OF_A_LINE = 6;

class Values extends WidgetType {
  readonly #values: LineValue[];

  constructor(values: LineValue[]) {
    super();
    this.#values = values;
  }

  toDOM(): HTMLElement {
    const show = ({ parts: [before, marked, after] }: LineValue): Child =>
      h("span", { class: "value" }, before, marked && h("mark", {}, marked), after);
    const more = this.#values.length > MOST_OF_A_LINE && h("span", { class: "value" }, "…");
    return h("span", { class: "values" }, more, this.#values.slice(-MOST_OF_A_LINE).map(show));
  }
}

function decorate(text: Text, values: LineValue[]): DecorationSet {
  const present = values.filter((value) => value.line <= text.lines);
  const widgets = [...Map.groupBy(present, (value) => value.line)].map(([line, own]) =>
    Decoration.widget({ widget: new Values(own), side: 1 }).range(text.line(line).to),
  );
  return Decoration.set(widgets, true);
}

export const showValues = StateEffect.define<LineValue[]>();

export const valuesBesideLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, change) {
    const shown = change.effects.find((effect) => effect.is(showValues));
    if (shown) return decorate(change.newDoc, shown.value);
    return change.isUserEvent("load") ? Decoration.none : old.map(change.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
