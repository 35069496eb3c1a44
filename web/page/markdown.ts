// Markdown for a review. All that comes from the input stands in a fence, and so stays text.

/** The fence is longer than any row of backticks in the text. */
export function fenced(language: string, lines: string[]): string[] {
  const text = lines.join("\n").replace(/^\n+|\n+$/g, "");
  const longest = (text.match(/`+/g) ?? []).reduce((most, row) => Math.max(most, row.length), 2);
  const fence = "`".repeat(longest + 1);
  return text ? [`${fence}${language}\n${text}\n${fence}`] : [];
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

export function review(link: string, summary: string, paragraphs: string[]): string {
  const plain = summary.replaceAll("`", "").replace(/[\\*_[\]<>&@#~|$]/g, "\\$&");
  const url = link.replaceAll("(", "%28").replaceAll(")", "%29");
  return [`[irlaw ${VERSION}](${url}): ${plain}`, ...paragraphs].join("\n\n") + "\n";
}
