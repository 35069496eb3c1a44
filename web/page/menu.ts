// A menu of examples. Its first entry is what the reader typed, which it keeps while an example is shown.

import { type Child, h } from "./dom.ts";
import type { Example } from "./examples.ts";

const OWN = "Your own";

export function isSame<T extends object>(a: T, b: T): boolean {
  return (Object.keys(a) as (keyof T)[]).every((key) => a[key] === b[key]);
}

export class Menu<T extends object> {
  readonly element: HTMLSelectElement;
  readonly #examples: Example<T>[];
  #own: T | undefined;

  /** `chosen` gets the inputs to show, and whether they replace the reader's own. */
  constructor(
    examples: Example<T>[],
    current: () => T,
    chosen: (inputs: T, replacesOwn: boolean) => void,
  ) {
    const option = ({ title }: Example<T>): Child => h("option", {}, title);
    const groups = [...Map.groupBy(examples, (it) => it.group)].map(([label, own]) =>
      label ? h("optgroup", { label }, own.map(option)) : own.map(option),
    );
    this.#examples = examples;
    this.element = h("select", {}, h("option", {}, OWN), groups);
    this.element.onchange = () => {
      const example = examples.find((it) => it.title === this.element.value);
      const replacesOwn = !this.#find(current());
      if (replacesOwn) this.#own = current();
      chosen(example?.inputs ?? this.#own ?? current(), replacesOwn);
    };
  }

  /** Selects the entry for these inputs. */
  follow(inputs: T): void {
    const example = this.#find(inputs);
    this.element.value = example?.title ?? OWN;
    this.element.options[0]?.toggleAttribute("disabled", Boolean(example) && !this.#own);
  }

  #find(inputs: T): Example<T> | undefined {
    return this.#examples.find((it) => isSame(inputs, it.inputs));
  }
}
