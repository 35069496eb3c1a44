// CodeMirror, set up for LLVM IR. Tab leaves it, as it does any other control.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { showValues, valuesBesideLines } from "./beside.ts";
import type { Control } from "./controls.ts";
import { h, prose } from "./dom.ts";
import { llvm } from "./llvm.ts";
import type { LineValue, Place, Problem } from "./protocol.ts";

export class Editor implements Control<string> {
  readonly #view: EditorView;

  /** `edited` is called for the reader's own changes. */
  constructor(label: string, edited: () => void) {
    this.#view = new EditorView({
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        bracketMatching(),
        llvm,
        valuesBesideLines,
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ transactions }) => {
          if (transactions.some((it) => it.docChanged && !it.isUserEvent("load"))) edited();
        }),
      ],
    });
  }

  get element(): HTMLElement {
    return this.#view.dom;
  }

  get(): string {
    return this.#view.state.doc.toString();
  }

  /** Undo brings back what was there, unless that was nothing. */
  set(text: string): void {
    const to = this.#view.state.doc.length;
    if (text === this.get()) return;
    this.#view.dispatch({
      changes: { from: 0, to, insert: text },
      selection: { anchor: 0 },
      userEvent: "load",
      annotations: to ? isolateHistory.of("full") : Transaction.addToHistory.of(false),
      scrollIntoView: to > 0,
    });
  }

  mark(problems: Problem[], values: LineValue[] = []): void {
    const diagnostic = ({ place, level, message }: Problem): Diagnostic[] => {
      const severity = level === "note" ? "info" : level;
      const renderMessage = (): Node => h("span", {}, prose(message));
      return place ? [{ ...this.#range(place), severity, message, renderMessage }] : [];
    };
    const diagnostics = setDiagnostics(this.#view.state, problems.flatMap(diagnostic));
    this.#view.dispatch(diagnostics, { effects: showValues.of(values) });
  }

  goTo(place: Place): void {
    this.#view.dispatch({ selection: { anchor: this.#range(place).from }, scrollIntoView: true });
    this.#view.focus();
  }

  /** The whole line, if the place is in one shape of it. */
  #range({ line: number, before, within }: Place): { from: number; to: number } {
    const text = this.#view.state.doc;
    const line = text.line(Math.min(number, text.lines));
    const from = line.from + before.length;
    return line.text.startsWith(before + within)
      ? { from, to: from + within.length }
      : { from: line.from, to: line.to };
  }
}
