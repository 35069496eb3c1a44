// Labelled controls. Each names the flag that it stands for, since irlaw's notes speak of flags.

import { h } from "./dom.ts";
import { CHOICES, type Inputs } from "./state.ts";

export interface Control<T> {
  element: HTMLElement;
  get(): T;
  set(value: T): void;
}

export type Controls<T> = { [K in keyof T]: Control<T[K]> };

export function read<T>(controls: Controls<T>): T {
  const entries = Object.entries<Control<unknown>>(controls);
  return Object.fromEntries(entries.map(([key, control]) => [key, control.get()])) as T;
}

export function write<T>(controls: Controls<T>, values: T): void {
  for (const key in controls) controls[key].set(values[key]);
}

export function labelled(label: string, flag: string, input: HTMLElement): HTMLElement {
  return h(
    "label",
    { class: "control" },
    h("span", {}, label),
    input,
    h("code", { "aria-hidden": "true" }, flag),
  );
}

export function choice<T extends string | number>(
  label: string,
  flag: string,
  values: readonly T[],
  name: (value: T) => string = String,
): Control<T> {
  const select = h(
    "select",
    {},
    values.map((value) => h("option", { value }, name(value))),
  );
  return {
    element: labelled(label, flag, select),
    get: () => values[select.selectedIndex] as T,
    set: (value) => (select.selectedIndex = values.indexOf(value)),
  };
}

/** `flag` turns it off. */
export function toggle(label: string, flag: string): Control<boolean> {
  const box = h("input", { type: "checkbox" });
  return {
    element: labelled(label, `off: ${flag}`, box),
    get: () => box.checked,
    set: (value) => (box.checked = value),
  };
}

export function field(label: string, placeholder: string): Control<string> {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  const input = h("input", { type: "text", placeholder, ...plain });
  return {
    element: h("label", { class: "control wide" }, h("span", {}, label), input),
    get: () => input.value,
    set: (value) => (input.value = value),
  };
}

export function paddingControls(): Controls<Pick<Inputs["check"], "padding" | "paddingAt">> {
  return {
    padding: choice("Padding", "--padding", CHOICES.padding),
    paddingAt: choice("Padded end", "--padding-at", CHOICES.paddingAt),
  };
}
