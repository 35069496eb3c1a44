// A row of tabs. The arrow keys move along it, and it is one stop for Tab.

import { button, h } from "./dom.ts";

export class Tabs<Name extends string> {
  readonly element: HTMLElement;
  readonly #tabs: Map<Name, HTMLElement>;
  selected: Name;

  constructor(names: readonly [Name, ...Name[]], chosen: (name: Name) => void) {
    const tab = (name: Name, at: number): [Name, HTMLElement] => {
      const element = button(name.charAt(0).toUpperCase() + name.slice(1), () => chosen(name));
      Object.assign(element, { id: `${name}-tab`, role: "tab" }).setAttribute(
        "aria-controls",
        name,
      );
      element.onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        const next = step && this.#tabs.get(names.at((at + step) % names.length) ?? name);
        if (!next) return;
        next.focus();
        next.click();
      };
      return [name, element];
    };
    this.#tabs = new Map(names.map(tab));
    this.element = h("nav", { role: "tablist", "aria-label": "Views" }, [...this.#tabs.values()]);
    this.selected = names[0];
  }

  select(selected: Name): void {
    this.selected = selected;
    for (const [name, tab] of this.#tabs) {
      tab.ariaSelected = String(name === selected);
      tab.tabIndex = name === selected ? 0 : -1;
    }
  }
}
