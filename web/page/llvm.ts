// Highlights LLVM IR. It goes by the look of each word, so that it needs no list of instructions.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const TOKENS: [RegExp, string][] = [
  [/^;\s*(FOR|WHERE|EACH|IF|ELSE|END)\b.*|^\$\{[^}]*\}?/, "meta"],
  [/^;.*/, "comment"],
  [/^%([-\w.]+|"[^"]*")?/, "variableName"],
  [/^@([-\w.]+|"[^"]*")?|^[-\w.]+:/, "labelName"],
  [/^[!c]?"[^"]*"?/, "string"],
  [/^[!#][-\w.]*/, "attributeName"],
  [
    /^([ib](\d+\b|(?=\$))|(ptr|void|half|bfloat|float|double|fp128|x86_fp80|label|vscale|x)\b)/,
    "typeName",
  ],
  [/^([-+]?\d[\w.]*([-+]\d+)?|(true|false|null|undef|poison|zeroinitializer)\b)/, "literal"],
  [/^\w+/, "keyword"],
];

function token(stream: StringStream): string | null {
  const found = TOKENS.find(([pattern]) => stream.match(pattern));
  if (!found) stream.next();
  return found?.[1] ?? null;
}

export const llvm: Extension = [
  StreamLanguage.define({ name: "llvm", token, languageData: { commentTokens: { line: ";" } } }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, class: "ll-comment" },
      { tag: tags.meta, class: "ll-directive" },
      { tag: tags.keyword, class: "ll-keyword" },
      { tag: tags.typeName, class: "ll-type" },
      { tag: [tags.labelName, tags.attributeName], class: "ll-name" },
      { tag: [tags.literal, tags.string], class: "ll-literal" },
    ]),
  ),
];
