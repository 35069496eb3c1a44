// The page: its tabs, its buttons, and the link that it keeps in the address bar.

import { checkParts } from "./check/index.ts";
import { copy, toast } from "./clipboard.ts";
import { button, fill, h } from "./dom.ts";
import { hintsParts } from "./hints.ts";
import { layoutParts } from "./layout.ts";
import { LinkError, fromFragment, toFragment } from "./link.ts";
import { review } from "./markdown.ts";
import { type State, VIEWS, type ViewName } from "./state.ts";
import { Tabs } from "./tabs.ts";
import { View } from "./view.ts";

/** Safari allows ten changes of the address in a second. */
const SAVE_AFTER_MS = 120;

const views: { [V in ViewName]: View<V> } = {
  check: new View("check", checkParts, changed),
  layout: new View("layout", layoutParts, changed),
  hints: new View("hints", hintsParts, changed),
};
const tabs = new Tabs(VIEWS, (name) => {
  show(name);
  changed();
});
const notice = h("p", { class: "notice", role: "alert" });
let saving: number | undefined;
/** Counts changes and opened links, so that a slow save or load never undoes a later one. */
let turn = 0;

function show(shown: ViewName): void {
  tabs.select(shown);
  for (const name of VIEWS) views[name].element.hidden = name !== shown;
  views[shown].run();
}

function state(): State {
  const kept = <V extends ViewName>(name: V): boolean =>
    name === tabs.selected || !views[name].has(views[name].opening);
  const inputs = VIEWS.filter(kept).map((name) => [name, views[name].inputs] as const);
  return { view: tabs.selected, ...Object.fromEntries(inputs) };
}

function restore(state: State): void {
  views.check.inputs = state.check ?? views.check.opening;
  views.layout.inputs = state.layout ?? views.layout.opening;
  views.hints.inputs = state.hints ?? views.hints.opening;
  show(state.view);
}

function report(error: unknown): void {
  fill(notice, error instanceof LinkError ? error.message : String(error));
}

async function link(): Promise<string> {
  return new URL(await toFragment(state()), location.href).href;
}

/** The address always holds what was typed, so a reload loses nothing. */
function changed(): void {
  const own = ++turn;
  const save = (address: string): void => {
    if (own !== turn) return;
    history.replaceState(null, "", address);
    fill(notice);
  };
  clearTimeout(saving);
  saving = window.setTimeout(() => void link().then(save).catch(report), SAVE_AFTER_MS);
}

/** A damaged link leaves what is on the page, or else gives `instead`. */
async function open(instead?: State): Promise<void> {
  const own = ++turn;
  fill(notice);
  const opened = location.hash
    ? await fromFragment(location.hash).catch(report)
    : { view: VIEWS[0] };
  const next = opened ?? instead;
  if (next && own === turn) restore(next);
}

async function copyLink(): Promise<void> {
  await copy("The link", await link());
}

async function copyMarkdown(): Promise<void> {
  const { summary, paragraphs } = views[tabs.selected].markdown();
  await copy("The Markdown", review(await link(), summary, paragraphs));
}

const share = h(
  "div",
  { class: "share" },
  button("Copy link", () => void copyLink().catch(report)),
  button("Copy Markdown", () => void copyMarkdown().catch(report)),
);
for (const name of VIEWS) views[name].element.hidden = true;
document.querySelector("header")?.append(tabs.element, share);
document.querySelector("main")?.append(notice, ...VIEWS.map((name) => views[name].element), toast);
addEventListener("hashchange", () => void open());
void open({ view: VIEWS[0] });
