// Makes elements. A string only ever becomes a text node or an attribute's value, never markup.

export type Child = Node | string | null | undefined | false | Child[];

export function nodes(children: Child): (Node | string)[] {
  return Array.isArray(children) ? children.flatMap(nodes) : children ? [children] : [];
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string | number | null | undefined> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren();
  for (const node of nodes(children)) element.append(node);
}

export function button(label: Child, onclick: () => void, kind?: string): HTMLButtonElement {
  return Object.assign(h("button", { type: "button", class: kind }, label), { onclick });
}

/** A message, with what it has between backticks as code. */
export function prose(text: string): Child {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

export function lines(texts: string[]): HTMLElement {
  return h("pre", {}, texts.join("\n"));
}

/** For what may be wider than the screen. It takes the focus, so that keys can scroll it. */
export function scroller(label: string, ...children: Child[]): HTMLElement {
  return h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label }, children);
}

export function count(number: number, noun: string): string {
  return `${String(number)} ${noun}${number === 1 ? "" : "s"}`;
}
