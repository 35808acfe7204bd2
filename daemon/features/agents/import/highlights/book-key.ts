import { shortHash } from "../../../../core/text/hash.js";
import { folded } from "./highlight.js";

/** What identifies a book. It is made of hashes, because it is committed even if the book's note becomes private. */
export interface BookKey {
  title: string;
  shortTitle: string;
  /** One for each word of the authors' names, since "Okafor, Tunde" is "Tunde Okafor". */
  names: string[];
}

const NO_NAME = /^(?:and|unknown|author|未知|佚名|作者)$/;

/** The title as people say it, without the subtitle, series or edition that a shop adds. */
export const shortTitleOf = (title: string) => /^(.+?)\s*(?:: |[：(（[【])/.exec(title)?.[1] ?? title;

function namesIn(author: string): string[] {
  // Initials are left out, and so is a nationality such as the one in [美].
  const words =
    author
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? [];
  return words.filter((word) => !NO_NAME.test(word));
}

export const isNamed = (author: string) =>
  author.split(/\s+/).some((word) => word && !NO_NAME.test(word.toLowerCase()));

export function keyOf({ title, author }: { title: string; author: string }): BookKey {
  const names = namesIn(author);
  return {
    title: shortHash(folded(title)),
    shortTitle: shortHash(folded(shortTitleOf(title))),
    names: (names.length === 0 && isNamed(author) ? [folded(author)] : names).map((name) => shortHash(name)),
  };
}

/** One source may add a middle name or a second author. A book with no author agrees with any. */
export function authorsAgree(a: BookKey, b: BookKey): boolean {
  return a.names.every((name) => b.names.includes(name)) || b.names.every((name) => a.names.includes(name));
}

export const isSameBook = (a: BookKey, b: BookKey) =>
  a.title === b.title && (a.names.length === 0) === (b.names.length === 0) && authorsAgree(a, b);

/** The volumes of a series also pass this test, so it takes a highlight in common to confirm it. */
export const mayBeSameBook = (a: BookKey, b: BookKey) => a.title === b.title || a.shortTitle === b.shortTitle;
