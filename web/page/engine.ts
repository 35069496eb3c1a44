// Gives requests to a worker, which it ends and replaces whenever one does not run to its end.

import { decompress } from "fzstd";
import engineUrl from "irlaw.wasm.zst";
import type { Crash, Done, Event, Job, Pair, Request } from "./protocol.ts";

export type Ending =
  { how: "done"; milliseconds: number } | { how: "stopped" } | { how: "failed"; cause: string };

/** WebAssembly never gives memory back, so a worker that holds more than this is replaced. */
const MOST_KEPT_BYTES = 256 << 20;
/** How long past its time limit the engine may say nothing. */
const GRACE_SECONDS = 10;

/** A new worker starts from these two, and so makes no request. */
const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
const compiled = compile();

async function compile(): Promise<WebAssembly.Module> {
  if (location.protocol === "file:") {
    throw new Error("the page needs a web server, such as that of `scripts/playground serve`");
  }
  const response = await fetch(engineUrl);
  if (!response.ok) throw new Error(`${engineUrl} has the status ${String(response.status)}`);
  const bytes = decompress(new Uint8Array(await response.arrayBuffer()));
  return WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>);
}

/** Half of a surrogate pair is no text, and becomes U+FFFD. */
function encode(request: Request): string {
  const mend = (_: string, it: unknown): unknown =>
    typeof it === "string" ? it.toWellFormed() : it;
  return JSON.stringify(request, mend);
}

function lost(title: string, reason: string): Pair {
  const shared = { verdict: "unknown" as const, reason, notes: [], overridesLayout: false };
  const verdicts = (["little", "big"] as const).map((endian) => ({ endian, ...shared }));
  return { kind: "pair", title, verdicts };
}

export class Engine {
  #worker: Worker | undefined;
  #end: ((ending: Ending) => void) | undefined;

  /**
   * Stops the request before, if it still runs. A pair on which the worker fails is `unknown`, and a
   * new worker takes the pairs after it.
   */
  async ask(request: Request, hear: (event: Event) => void): Promise<Ending> {
    let titles: string[] = [];
    for (let skip = 0; ;) {
      let current = -1;
      const ending = await this.#attempt({ ...request, skip }, (event) => {
        if (event.kind === "plan") titles = event.titles;
        if (event.kind === "progress") current = event.pair;
        if (event.kind === "pair") current = -1;
        hear(event);
      });
      const title = titles[current];
      if (ending.how !== "failed" || title === undefined) return ending;
      hear(lost(title, ending.cause));
      skip = current + 1;
    }
  }

  #attempt(request: Request, hear: (event: Event) => void): Promise<Ending> {
    this.stop();
    const patience = GRACE_SECONDS + (request.view === "check" ? request.timeout : 0);
    return new Promise((resolve) => {
      let watchdog: number | undefined;
      const end = (ending: Ending): void => {
        if (this.#end !== end) return;
        this.#end = undefined;
        clearTimeout(watchdog);
        if (ending.how !== "done") this.#discard();
        resolve(ending);
      };
      const fail = (cause: string): void => end({ how: "failed", cause });
      const watch = (): void => {
        clearTimeout(watchdog);
        watchdog = window.setTimeout(
          () => fail("irlaw ran far past its time limit"),
          patience * 1000,
        );
      };
      const receive = ({ data: sent }: MessageEvent<string | Crash | Done>): void => {
        const data = typeof sent === "string" ? (JSON.parse(sent) as Event) : sent;
        if (data.kind === "crash") return fail(`irlaw crashed: ${data.cause}`);
        watch();
        if (data.kind !== "done") return hear(data);
        if (data.bytes > MOST_KEPT_BYTES) this.#discard();
        end({ how: "done", milliseconds: data.milliseconds });
      };
      const begin = (module: WebAssembly.Module): void => {
        if (this.#end !== end) return;
        this.#worker ??= new Worker(script);
        this.#worker.onmessage = receive;
        this.#worker.onerror = (error) => fail(`irlaw crashed: ${error.message}`);
        this.#worker.postMessage({ module, request: encode(request) } satisfies Job);
        watch();
      };
      this.#end = end;
      compiled.then(begin).catch((error: unknown) => fail(`irlaw did not load: ${String(error)}`));
    });
  }

  stop(): void {
    this.#end?.({ how: "stopped" });
  }

  #discard(): void {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
