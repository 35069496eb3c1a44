// What the three views share: controls and a menu of examples, a run after each change, and the
// line that says how it went.

import { type Controls, labelled, read, write } from "./controls.ts";
import { type Child, button, fill, h, prose } from "./dom.ts";
import { type Ending, Engine } from "./engine.ts";
import type { Example, Examples } from "./examples.ts";
import type { Event, Request } from "./protocol.ts";
import type { Inputs, ViewName } from "./state.ts";

/** From the last key to the run. */
const PAUSE_MS = 150;

export interface Summary {
  text: string;
  /** For `data-verdict`. */
  verdict?: string;
}

export interface Parts<T> {
  controls: Controls<T>;
  /** The controls as they stand in the bar, and what stands below it. */
  bar: Child;
  input?: HTMLElement;
  /** The page opens on the first. */
  examples: Examples<T>;
  /** Shows the events so far. `isWhole` says that the engine has said all. */
  show(output: HTMLElement, events: Event[], isWhole: boolean): Summary;
  /** The paragraphs of a review. */
  markdown(inputs: T, events: Event[]): string[];
}

export class View<V extends ViewName> {
  readonly element: HTMLElement;
  readonly #name: V;
  readonly #parts: Parts<Inputs[V]>;
  readonly #engine = new Engine();
  readonly #status = h("p", { class: "status", role: "status" });
  readonly #progress = h("progress", { hidden: "" });
  readonly #button = button("Stop", () => this.#stopOrRun());
  readonly #menu: HTMLSelectElement;
  readonly #output = h("div", { class: "output" });
  #events: Event[] = [];
  #timer: number | undefined;
  /** Counts changes, so that the answer to an earlier input is never shown. */
  #version = 0;
  #isDue = true;

  /** `parts` gets what to call when the reader has changed something. */
  constructor(name: V, parts: (edited: () => void) => Parts<Inputs[V]>, changed: () => void) {
    const edited = (): void => {
      this.#menu.value = "";
      this.#schedule();
      changed();
    };
    this.#name = name;
    this.#parts = parts(edited);
    this.#menu = menu(this.#parts.examples, (example) => {
      this.inputs = example.inputs;
      this.run();
      changed();
    });
    const bar = h("div", { class: "controls" }, this.#parts.bar);
    bar.oninput = edited;
    this.element = h(
      "section",
      { id: name, role: "tabpanel", "aria-labelledby": `${name}-tab` },
      h("div", { class: "bar" }, labelled("Example", "", this.#menu), bar),
      h("div", { class: "outcome" }, this.#status, this.#progress, this.#button),
      this.#parts.input && h("div", { class: "input" }, this.#parts.input),
      this.#output,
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
    this.#menu.value = this.#parts.examples.find((it) => this.has(it.inputs))?.title ?? "";
    this.#outdate();
  }

  has(inputs: Inputs[V]): boolean {
    const own = this.inputs;
    return (Object.keys(own) as (keyof Inputs[V])[]).every((key) => own[key] === inputs[key]);
  }

  /** Runs, unless it has since the last change. */
  run(): void {
    if (this.#isDue) void this.#ask();
  }

  markdown(): { summary: string; paragraphs: string[] } {
    const isRunning = this.#status.dataset.state === "running";
    const summary = isRunning ? "Not finished." : this.#status.textContent;
    return { summary, paragraphs: this.#parts.markdown(this.inputs, this.#events) };
  }

  #schedule(): void {
    this.#outdate();
    this.#timer = window.setTimeout(() => this.run(), PAUSE_MS);
  }

  /** What is shown stays, faded, and is no verdict any more. */
  #outdate(): void {
    clearTimeout(this.#timer);
    this.#version += 1;
    this.#engine.stop();
    this.#events = [];
    this.#isDue = true;
    this.#output.inert = true;
    for (const it of this.#output.querySelectorAll("[data-verdict]"))
      it.removeAttribute("data-verdict");
    this.#say("running", { text: "Working…" });
  }

  #stopOrRun(): void {
    const wasRunning = this.#status.dataset.state === "running";
    if (!wasRunning) this.#outdate();
    this.run();
    if (wasRunning) this.#engine.stop();
  }

  async #ask(): Promise<void> {
    const version = this.#version;
    this.#isDue = false;
    const ending = await this.#engine.ask(
      { view: this.#name, ...this.inputs } as Request,
      (event) => {
        if (event.kind !== "progress") return void this.#events.push(event);
        const title = `${String(event.done)} of ${String(event.total)} ${event.unit}`;
        Object.assign(this.#progress, {
          max: event.total,
          value: event.done,
          title,
          hidden: event.total < 2,
        });
      },
    );
    if (version === this.#version) this.#finish(ending);
  }

  #finish(ending: Ending): void {
    const { text, verdict } = this.#parts.show(this.#output, this.#events, ending.how === "done");
    this.#output.inert = false;
    if (ending.how === "done") this.#status.dataset.milliseconds = String(ending.milliseconds);
    const head = ending.how === "failed" ? `No answer: ${ending.cause}.` : "Stopped.";
    this.#say(ending.how, {
      text: ending.how === "done" ? text : `${head} ${text}`.trim(),
      verdict,
    });
  }

  #say(state: "running" | Ending["how"], { text, verdict }: Summary): void {
    fill(this.#status, prose(text));
    this.#status.dataset.state = state;
    if (verdict) this.#status.dataset.verdict = verdict;
    else delete this.#status.dataset.verdict;
    this.#button.textContent = state === "running" ? "Stop" : "Run again";
    this.#progress.hidden = true;
  }
}

function menu<T>(examples: Example<T>[], chosen: (example: Example<T>) => void): HTMLSelectElement {
  const option = ({ title }: Example<T>): Child => h("option", {}, title);
  const groups = [...Map.groupBy(examples, (it) => it.group)].map(([label, own]) =>
    label ? h("optgroup", { label }, own.map(option)) : own.map(option),
  );
  const select = h("select", {}, h("option", { value: "", disabled: "" }, "Your own"), groups);
  select.onchange = () => examples.filter((it) => it.title === select.value).forEach(chosen);
  return select;
}
