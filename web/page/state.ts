// All that the reader has typed and chosen. A link holds this, so a key or a value that has been
// released must keep its meaning: see `link.ts`.

import * as v from "valibot";

export const CHOICES = {
  padding: ["poison", "undef", "zero"],
  paddingAt: ["any", "high", "low"],
  maxVscale: [1, 2, 4, 8, 16, 32, 64],
  timeout: [1, 2, 5, 10, 30, 60, 300],
  dialect: ["llvm23", "phase1", "phase2", "phase3", "llvm24", "final", "fused"],
} as const;

const policy = { padding: v.picklist(CHOICES.padding), paddingAt: v.picklist(CHOICES.paddingAt) };

const INPUTS = v.strictObject({
  check: v.strictObject({
    text: v.string(),
    ...policy,
    undefInput: v.boolean(),
    poisonInput: v.boolean(),
    maxVscale: v.picklist(CHOICES.maxVscale),
    timeout: v.picklist(CHOICES.timeout),
  }),
  layout: v.strictObject({ type: v.string(), value: v.string(), cast: v.string(), ...policy }),
  hints: v.strictObject({
    text: v.string(),
    from: v.picklist(["", ...CHOICES.dialect]),
    to: v.picklist(CHOICES.dialect),
  }),
});

export const VIEWS = ["check", "layout", "hints"] as const;

/** A view that is not shown, and is as the page opened, is left out. */
export const STATE = v.pipe(
  v.strictObject({ view: v.picklist(VIEWS), ...v.partial(INPUTS).entries }),
  v.check((state) => state[state.view] !== undefined),
);

export type Inputs = v.InferOutput<typeof INPUTS>;
export type ViewName = keyof Inputs;
export type State = v.InferOutput<typeof STATE>;

/** Those of the command. */
export const CHECK_DEFAULTS: Omit<Inputs["check"], "text"> = {
  padding: "poison",
  paddingAt: "any",
  undefInput: true,
  poisonInput: true,
  maxVscale: 16,
  timeout: 10,
};
