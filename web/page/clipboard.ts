// Copies text, and says so.

import { button, fill, h } from "./dom.ts";

const SHOWN_MS = 4000;

export const toast = h("p", { class: "toast", role: "status" });
let timer: number | undefined;

/** A page that is not on HTTPS or loopback has no clipboard, so it shows the text instead. */
export async function copy(what: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    fill(toast, `${what} is copied.`);
    clearTimeout(timer);
    timer = window.setTimeout(() => fill(toast), SHOWN_MS);
  } catch {
    const area = h("textarea", { readonly: "", rows: 8, "aria-label": what }, text);
    const advice = h(
      "p",
      {},
      "The browser keeps its clipboard from this page. Copy the text from here.",
    );
    const dialog = h(
      "dialog",
      {},
      advice,
      area,
      button("Close", () => dialog.close()),
    );
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
    area.select();
  }
}
