// Runs a view's input on the engine, and says how that goes.

import { button, count, fill, h, prose } from "./dom.ts";
import { type Ending, Engine } from "./engine.ts";
import type { Event, Request } from "./protocol.ts";

/** From the last key to the run. */
const PAUSE_MS = 150;
/** How often a long run shows what it has so far. */
const REFRESH_MS = 300;

export interface Summary {
  text: string;
  /** For `data-verdict`. */
  verdict?: string;
}

/** Shows the events so far. `isWhole` says that the engine has said all. */
export type Show = (output: HTMLElement, events: Event[], isWhole: boolean) => Summary;

export class Runner {
  readonly #request: () => Request;
  readonly #draw: Show;
  readonly #engine = new Engine();
  readonly #status = h("p", { class: "status", role: "status" });
  readonly #progress = h("progress", { hidden: "" });
  readonly #button = button("Stop", () => this.#stopOrRun());
  readonly outcome = h("div", { class: "outcome" }, this.#status, this.#progress, this.#button);
  readonly output = h("div", { class: "output" });
  #events: Event[] = [];
  #timer: number | undefined;
  /** Counts changes, so that the answer to an earlier input is never shown. */
  #version = 0;
  #isDue = true;

  constructor(request: () => Request, show: Show) {
    this.#request = request;
    this.#draw = show;
  }

  /** The status line, and what the engine has said of the present input. */
  get report(): { summary: string; events: Event[] } {
    const isRunning = this.#status.dataset.state === "running";
    return {
      summary: isRunning ? "Not finished." : this.#status.textContent,
      events: this.#events,
    };
  }

  /** Runs, unless it has since the last change. */
  run(): void {
    if (this.#isDue) void this.#ask();
  }

  /** Runs once the typing pauses. */
  schedule(): void {
    this.outdate();
    this.#timer = window.setTimeout(() => this.run(), PAUSE_MS);
  }

  /** What is shown stays, faded, and is no verdict any more. */
  outdate(): void {
    clearTimeout(this.#timer);
    this.#version += 1;
    this.#engine.stop();
    this.#events = [];
    this.#isDue = true;
    this.output.inert = true;
    for (const it of this.output.querySelectorAll("[data-verdict]"))
      it.removeAttribute("data-verdict");
    this.#say("running", { text: "Working…" });
  }

  #stopOrRun(): void {
    const wasRunning = this.#status.dataset.state === "running";
    if (!wasRunning) this.outdate();
    this.run();
    if (wasRunning) this.#engine.stop();
  }

  async #ask(): Promise<void> {
    const [version, request] = [this.#version, this.#request()];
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
    this.output.inert = false;
    return this.#draw(this.output, this.#events, isWhole);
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
