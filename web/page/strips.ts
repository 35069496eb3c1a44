// Draws lanes, bits and bytes. Pointing at a lane, or focusing it, lights up all that holds it.

import { type Child, h } from "./dom.ts";
import type { Box, Run, Strip } from "./protocol.ts";

const COLOURS = 6;

function paint({ lane, digits }: Run): string {
  if (lane === null) return "padding";
  return digits.includes("p") ? "poison" : `lane-${String(lane % COLOURS)}`;
}

function drawRun(run: Run | null, takesFocus: boolean): Child {
  if (!run) return h("span", { class: "run gap" }, "…");
  return h(
    "span",
    { class: `run ${paint(run)}`, "data-lane": run.lane, tabindex: takesFocus ? 0 : null },
    h(
      "small",
      {},
      run.label === String(run.lane) && run.digits.length > 1 ? `lane ${run.label}` : run.label,
    ),
    h("b", {}, run.digits),
  );
}

function drawBox(box: Box | null, strip: Strip, isFirst: boolean): Child {
  if (!box) return h("span", { class: "gap" }, "…");
  const isByte = strip.head === "address" && /^[\da-f]+$/.test(box.foot);
  return h(
    "span",
    { class: box.differs ? "box differs" : "box" },
    !strip.isRegister && h("small", {}, isFirst ? `${strip.head} ${box.head}` : box.head),
    h(
      "span",
      { class: "runs" },
      box.runs.map((run) => drawRun(run, strip.isRegister)),
    ),
    box.foot && h(box.differs ? "mark" : "small", { class: "foot" }, isByte && "0x", box.foot),
  );
}

export function drawStrip(strip: Strip, title: string): HTMLElement {
  const reading = h("span", { class: "faint" }, strip.isHex ? " in hex" : " in binary");
  const kind = strip.head === "bit" ? "boxes joined" : "boxes";
  return h(
    "figure",
    { class: "strip", "data-strip": strip.title },
    h("figcaption", {}, h("code", {}, title), reading),
    h(
      "div",
      { class: kind },
      strip.boxes.map((box, at) => drawBox(box, strip, at === 0)),
    ),
    strip.total && h("code", { class: "faint" }, strip.total),
  );
}

/** The strips in one of these share their lanes. */
export function lightable(...children: Child[]): HTMLElement {
  const element = h("div", { class: "lightable" }, children);
  const light = (target: EventTarget | null): void => {
    const lane =
      target instanceof Element && target.closest<HTMLElement>("[data-lane]")?.dataset.lane;
    element.classList.toggle("has-lit", Boolean(lane));
    for (const run of element.querySelectorAll<HTMLElement>("[data-lane]")) {
      run.classList.toggle("lit", run.dataset.lane === lane);
    }
  };
  for (const name of ["pointerover", "focusin"])
    element.addEventListener(name, (it) => light(it.target));
  for (const name of ["mouseleave", "focusout"]) element.addEventListener(name, () => light(null));
  return element;
}

/** For a review: `[pad=pp | lane 1=011 | lane 0=001]`. */
export function stripText(strip: Strip): string {
  const run = (it: Run | null): string => (it ? `${it.label}=${it.digits}` : "...");
  const box = (it: Box | null): string => (it ? `[${it.runs.map(run).join(" | ")}]` : "...");
  return strip.boxes.map(box).join(" ");
}
