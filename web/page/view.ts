// What the three views share: controls and a menu of examples, a run after each change, and the
// line that says how it went.

import type { Address } from "./address.ts";
import { type Controls, labelled, read, write } from "./controls.ts";
import { type Child, button, count, fill, h, prose } from "./dom.ts";
import { type Ending, Engine } from "./engine.ts";
import type { Example, Examples } from "./examples.ts";
import type { Event, Request } from "./protocol.ts";
import type { Inputs, ViewName } from "./state.ts";

/** From the last key to the run. */
const PAUSE_MS = 150;
/** How often a long run shows what it has so far. */
const REFRESH_MS = 300;
const OWN = "Your own";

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
  /** What an example has replaced. The menu brings it back. */
  #own: Inputs[V] | undefined;

  /** `parts` gets what to call when the reader has changed something. */
  constructor(name: V, parts: (edited: () => void) => Parts<Inputs[V]>, address: Address) {
    const edited = (): void => {
      this.#select(undefined);
      this.#schedule();
      address.save();
    };
    this.#name = name;
    this.#parts = parts(edited);
    this.#menu = menu(this.#parts.examples);
    this.#menu.onchange = () => {
      const example = this.#parts.examples.find((it) => it.title === this.#menu.value);
      if (!this.#example()) {
        this.#own = this.inputs;
        address.keep();
      }
      this.inputs = example?.inputs ?? this.#own ?? this.inputs;
      this.run();
      address.save();
    };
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
    this.#select(this.#example());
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

  #example(): Example<Inputs[V]> | undefined {
    return this.#parts.examples.find((it) => this.has(it.inputs));
  }

  #select(example: Example<Inputs[V]> | undefined): void {
    this.#menu.value = example?.title ?? OWN;
    this.#menu.options[0]?.toggleAttribute("disabled", Boolean(example) && !this.#own);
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
    const [version, request] = [this.#version, { view: this.#name, ...this.inputs } as Request];
    let shown = -1;
    const refresh = window.setInterval(() => {
      if (shown !== this.#events.length) this.#show(false);
      shown = this.#events.length;
    }, REFRESH_MS);
    this.#isDue = false;
    const ending = await this.#engine.ask(request, (event) => this.#hear(event));
    clearInterval(refresh);
    if (version === this.#version) this.#finish(ending);
  }

  #hear(event: Event): void {
    if (event.kind !== "progress") return void this.#events.push(event);
    const { done: value, total: max, unit } = event;
    const title = `${String(value)} of ${count(max, unit)}`;
    Object.assign(this.#progress, { max, value, title, hidden: max < 2 });
  }

  #show(isWhole: boolean): Summary {
    this.#output.inert = false;
    return this.#parts.show(this.#output, this.#events, isWhole);
  }

  #finish(ending: Ending): void {
    const { text, verdict } = this.#show(ending.how === "done");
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

function menu<T>(examples: Example<T>[]): HTMLSelectElement {
  const option = ({ title }: Example<T>): Child => h("option", {}, title);
  const groups = [...Map.groupBy(examples, (it) => it.group)].map(([label, own]) =>
    label ? h("optgroup", { label }, own.map(option)) : own.map(option),
  );
  return h("select", {}, h("option", {}, OWN), groups);
}
