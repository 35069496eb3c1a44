// Keeps the state in the address bar, so that a reload loses nothing and Back brings back what was there.

import { fromFragment, toFragment } from "./link.ts";
import type { State } from "./state.ts";

/** Safari allows ten changes of the address in a second. */
const SAVE_AFTER_MS = 120;

export class Address {
  readonly #state: () => State;
  readonly #tell: (error?: unknown) => void;
  /** Compression is asynchronous, so each step waits for the one before. */
  #steps = Promise.resolve();
  #timer: number | undefined;
  /** Counts the links that were opened, so that no earlier save overwrites one. */
  #opened = 0;

  /** `tell` gets each error, and nothing once the address is right again. */
  constructor(state: () => State, tell: (error?: unknown) => void) {
    this.#state = state;
    this.#tell = tell;
  }

  async link(): Promise<string> {
    return new URL(await toFragment(this.#state()), location.href).href;
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#write(() => this.#tell()), SAVE_AFTER_MS);
  }

  /** Leaves the present state in the history. */
  keep(): void {
    this.#write(() => history.pushState(null, "", location.href));
  }

  /** The state to show, if any. With `keepsPage`, a damaged link gives way to what is on the page. */
  async open(keepsPage: boolean): Promise<State | undefined> {
    const own = ++this.#opened;
    clearTimeout(this.#timer);
    this.#tell();
    try {
      const state = location.hash ? await fromFragment(location.hash) : { view: "check" as const };
      return own === this.#opened ? state : undefined;
    } catch (error) {
      if (own !== this.#opened) return undefined;
      const shown = keepsPage ? "The page is as it was." : "An example is shown instead.";
      this.#tell(new Error(`${(error as Error).message} ${shown}`));
      if (!keepsPage) return { view: "check" };
      this.#write(() => undefined);
      return undefined;
    }
  }

  #write(then: () => void): void {
    const [own, state] = [this.#opened, this.#state()];
    const step = async (): Promise<void> => {
      const fragment = await toFragment(state);
      if (own !== this.#opened) return;
      history.replaceState(null, "", fragment);
      then();
    };
    this.#steps = this.#steps.then(step).catch(this.#tell);
  }
}
