/** Where a capital starts a word inside another: "fetchAll", "utf8Text" or "XMLParser", but not "URLs". */
const HUMP = /[a-z0-9ß-öø-ÿ][A-ZÀ-ÖØ-Þ]|[A-Z][A-Z][a-z][a-z]/g;
const LETTER_OR_DIGIT = /[a-zA-Z0-9À-ÖØ-öø-ž]/;
const PART = /(?:\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+)\d*/gu;
/** Random ids change case every letter or two. */
const MIN_MEAN_LENGTH = 2.5;

export interface Identifier {
  parts: string[];
  /** Whether it is shaped like a product's name, as "JavaScript" and "iPhone" are. Such a name is not about its parts. */
  isName: boolean;
}

/** The words in camel case that a text holds. */
export function identifiersIn(text: string): Identifier[] {
  const found: Identifier[] = [];
  HUMP.lastIndex = 0;
  for (let hump; (hump = HUMP.exec(text));) {
    let [from, to] = [hump.index, HUMP.lastIndex];
    while (LETTER_OR_DIGIT.test(text.charAt(from - 1))) from--;
    while (LETTER_OR_DIGIT.test(text.charAt(to))) to++;
    HUMP.lastIndex = to;
    const parts = text.slice(from, to).match(PART) ?? [];
    if (parts.length < 2 || parts.join("").length < MIN_MEAN_LENGTH * parts.length) continue;
    const isName = parts.length === 2 && !/^\p{Ll}{2}/u.test(parts[0]) && !isInCode(text, from, to);
    found.push({ parts: parts.filter((part) => part.length > 1), isName });
  }
  return found;
}

function isInCode(text: string, from: number, to: number): boolean {
  return text[from - 1] === "`" || text[to] === "`" || (text.lastIndexOf("```", from) >= 0 && text.includes("```", to));
}
