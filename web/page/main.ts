// The page: its views, its tabs, and the buttons that share it.

import { Address } from "./address.ts";
import { checkParts } from "./check/index.ts";
import { copy, toast } from "./clipboard.ts";
import { button, fill, h } from "./dom.ts";
import { hintsParts } from "./hints.ts";
import { layoutParts } from "./layout.ts";
import { review } from "./markdown.ts";
import { type State, VIEWS, type ViewName } from "./state.ts";
import { Tabs } from "./tabs.ts";
import { View } from "./view.ts";

const notice = h("p", { class: "notice", role: "alert" });
const address = new Address(state, report);
const views: { [V in ViewName]: View<V> } = {
  check: new View("check", checkParts, address),
  layout: new View("layout", layoutParts, address),
  hints: new View("hints", hintsParts, address),
};
const tabs = new Tabs(VIEWS, (name) => {
  show(name);
  address.save();
});

function show(shown: ViewName): void {
  tabs.select(shown);
  for (const name of VIEWS) views[name].element.hidden = name !== shown;
  views[shown].run();
}

function state(): State {
  const kept = (name: ViewName): boolean => name === tabs.selected || !views[name].isUntouched;
  const inputs = VIEWS.filter(kept).map((name) => [name, views[name].inputs] as const);
  return { view: tabs.selected, ...Object.fromEntries(inputs) };
}

function restore(state: State): void {
  views.check.inputs = state.check ?? views.check.opening;
  views.layout.inputs = state.layout ?? views.layout.opening;
  views.hints.inputs = state.hints ?? views.hints.opening;
  show(state.view);
}

function report(error?: unknown): void {
  fill(notice, error instanceof Error && error.message);
}

async function open(keepsPage: boolean): Promise<void> {
  const opened = await address.open(keepsPage);
  if (opened) restore(opened);
}

async function copyLink(): Promise<void> {
  await copy("The link", await address.link());
}

async function copyMarkdown(): Promise<void> {
  const { summary, paragraphs } = views[tabs.selected].markdown();
  await copy("The Markdown", review(await address.link(), summary, paragraphs));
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
addEventListener("hashchange", () => void open(true));
void open(false);
