import fc from "fast-check";

export const joined = (parts, separator, maxLength = 5) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((chosen) => chosen.join(separator));
export const WORDS = ["kiln", "Glaze", "café", "陶窑", "釉", "C++", "3.5", "it's"];
export const MARKS = ["[", "]", "(", ")", "*", "`", "\\", "|", "#", "%%", "~~", "<b>", "[[x]]", ": ", '"', "🏺"];
export const LINES = [
  "",
  "Tea.",
  "茶。",
  "# Title",
  "## Part",
  "- item",
  "1. step",
  "> quote",
  "***",
  "```\ncode\n```",
  "    deep",
];

export const words = joined(WORDS, " ");
export const awkward = joined([...WORDS, ...MARKS, " "], "", 8).map((text) => `A${text}z`);
export const lineEnd = fc.constantFrom("\n", "\r\n");
export const note = fc
  .tuple(fc.constantFrom("", "---\ntags: [a]\n---\n"), joined(LINES, "\n", 8), lineEnd)
  .map(([properties, body, end]) => `${properties}${body}\n`.replaceAll("\n", end));
export const day = fc.integer({ min: 0, max: 40_000 }).map((days) => new Date(1990, 0, 1 + days, 12));
export const wordLines = (text) => text.split(/\r?\n/).filter((line) => line.trim() !== "");
export const holds = (...parts) => fc.assert(fc.property(...parts), { numRuns: 150 });
/** For a property that is slow to check. */
export const holdsBriefly = (...parts) => fc.assert(fc.property(...parts), { numRuns: 40 });
