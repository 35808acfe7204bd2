/** Only forms that can hardly be anything but a title: 《…》, the book "…", and "…" by Someone. */
const TITLES = [
  /《([^《》\n]{1,50})》/gu,
  /\b(?:[Bb]ook|[Nn]ovel),? (?:["“]|\*{1,2}|_)(\p{Lu}[^"”*_\n]{0,49})["”*_]/gu,
  /(?:["“]|\*)(\p{Lu}[^"”*\n]{0,48}[\p{L}\p{N}])["”*] by \p{Lu}/gu,
];

export function bookTitlesIn(text: string): string[] {
  const titles = TITLES.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match[1]!));
  return [
    ...new Set(titles.filter((title) => !title.includes("[[")).map((title) => title.replace(/[,.]$/, "").trim())),
  ];
}
