// What the three views share: a menu of examples, controls, and a run after each change.

import type { Address } from "./address.ts";
import { type Controls, labelled, read, write } from "./controls.ts";
import { type Child, h } from "./dom.ts";
import type { Examples } from "./examples.ts";
import { Menu, isSame } from "./menu.ts";
import type { Event, Request } from "./protocol.ts";
import { Runner, type Show } from "./runner.ts";
import type { Inputs, ViewName } from "./state.ts";

export interface Parts<T> {
  controls: Controls<T>;
  /** The controls as they stand in the bar, and what stands below it. */
  bar: Child;
  input?: HTMLElement;
  /** The page opens on the first. */
  examples: Examples<T>;
  show: Show;
  /** The paragraphs of a review. */
  markdown(inputs: T, events: Event[]): string[];
}

export class View<V extends ViewName> {
  readonly element: HTMLElement;
  readonly #parts: Parts<Inputs[V]>;
  readonly #menu: Menu<Inputs[V]>;
  readonly #runner: Runner;

  /** `parts` gets what to call when the reader has changed something. */
  constructor(name: V, parts: (edited: () => void) => Parts<Inputs[V]>, address: Address) {
    const edited = (): void => {
      this.#menu.follow(this.inputs);
      this.#runner.schedule();
      address.save();
    };
    const chosen = (inputs: Inputs[V], replacesOwn: boolean): void => {
      if (replacesOwn) address.keep();
      this.inputs = inputs;
      this.run();
      address.save();
    };
    this.#parts = parts(edited);
    this.#menu = new Menu(this.#parts.examples, () => this.inputs, chosen);
    this.#runner = new Runner(() => ({ view: name, ...this.inputs }) as Request, this.#parts.show);
    const bar = h("div", { class: "controls" }, this.#parts.bar);
    bar.oninput = edited;
    this.element = h(
      "section",
      { id: name, role: "tabpanel", "aria-labelledby": `${name}-tab` },
      h("div", { class: "bar" }, labelled("Example", "", this.#menu.element), bar),
      this.#runner.outcome,
      this.#parts.input && h("div", { class: "input" }, this.#parts.input),
      this.#runner.output,
    );
  }

  get opening(): Inputs[V] {
    return this.#parts.examples[0].inputs;
  }

  get inputs(): Inputs[V] {
    return read(this.#parts.controls);
  }

  set inputs(inputs: Inputs[V]) {
    write(this.#parts.controls, inputs);
    this.#menu.follow(this.inputs);
    this.#runner.outdate();
  }

  get isUntouched(): boolean {
    return isSame(this.inputs, this.opening);
  }

  run(): void {
    this.#runner.run();
  }

  markdown(): { summary: string; paragraphs: string[] } {
    const { summary, events } = this.#runner.report;
    return { summary, paragraphs: this.#parts.markdown(this.inputs, events) };
  }
}
