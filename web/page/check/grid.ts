// The verdict on each shape of a rewrite with a `FOR` line.

import { type Child, h, scroller } from "../dom.ts";
import type { Grid } from "../protocol.ts";

function table({ rows, columns, key }: Grid, { endian, squares }: Grid["panels"][number]): Child {
  const square = (index: number, row: number, column: number): Child => {
    const { symbol = "", meaning = "", mark } = key[index] ?? {};
    const shape = [
      rows && `${rows.name}=${rows.values[row] ?? ""}`,
      `${columns.name}=${columns.values[column] ?? ""}`,
    ];
    return h(
      "td",
      { class: mark ?? "other", title: `${shape.filter(Boolean).join(" ")}: ${meaning}` },
      symbol,
    );
  };
  const corner = h("th", {}, rows ? `${rows.name} \\ ${columns.name}` : columns.name);
  return scroller(
    `The shapes on ${endian}-endian targets`,
    h(
      "table",
      { class: "grid" },
      h("caption", {}, `${endian}-endian`),
      h(
        "tr",
        {},
        corner,
        columns.values.map((value) => h("th", { scope: "col" }, value)),
      ),
      squares.map((own, row) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, rows?.values[row]),
          own.map((it, column) => square(it, row, column)),
        ),
      ),
    ),
  );
}

export function drawGrid(grid: Grid): Child {
  const key = grid.key.map(({ symbol, meaning, mark }) =>
    h("span", {}, h("b", { class: mark ?? "other" }, symbol), ` ${meaning}`),
  );
  return [
    h(
      "div",
      { class: "grids" },
      grid.panels.map((panel) => table(grid, panel)),
    ),
    h("p", { class: "key" }, key),
  ];
}
