import { mapInSteps, type Steps } from "../slices.js";
import type { Block } from "./blocks.js";
import { BLANK, blankOut, newParseBudget, withoutInert } from "./inert.js";

export interface References {
  links: string[];
  tags: string[];
}

/** A wikilink stays on one line and ends at the first `]]`. Of nested openings, only the innermost counts. */
export const WIKILINK = /\[\[(?!\[)((?:(?!\[\[|\]\])[^\n]){1,1000})\]\]/g;

/**
 * Matches the end of a Markdown link, from the `]`: an address in angle brackets or without spaces, then an optional
 * title.
 */
const DESTINATION =
  /\]\([ \t]{0,9}(?:<([^<>\n]{0,2000})>|((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}))(?:[ \t]{1,9}(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'))?[ \t]{0,9}\)/g;
const TAG_CHARACTERS = "\\p{L}\\p{N}\\p{M}\\p{Extended_Pictographic}\\p{Emoji_Modifier}\\p{RI}\\u200d_/-";
const TAG = new RegExp(`(?:^|\\s)#([${TAG_CHARACTERS}]{1,200})`, "gu");
const WHOLE_TAG = new RegExp(`^[${TAG_CHARACTERS}]+$`, "u");
const MAY_REFER = /\[\[|\]\((?!https?:)|(?:^|\s)#[^\s#]/;
const EXTERNAL = /^(?:[a-z][a-z0-9+.-]*:|\/\/)/i;

/** The links and tags of one block of Markdown. */
export function referencesIn(block: string, budget = newParseBudget()): References {
  return MAY_REFER.test(block) ? referencesInProse(withoutInert(block, budget)) : { links: [], tags: [] };
}

export function* referencesInBlocks(lines: string[], blocks: Block[]): Steps<References> {
  const budget = newParseBudget();
  const prose = blocks.filter(({ type }) => type === "text" || type === "heading");
  const found = yield* mapInSteps(prose, ({ start, end }) => referencesIn(lines.slice(start, end).join("\n"), budget));
  return { links: found.flatMap(({ links }) => links), tags: found.flatMap(({ tags }) => tags) };
}

/** Finds the links and tags in text that contains no code or HTML. */
export function referencesInProse(text: string): References {
  const links: string[] = [];
  const prose = withoutLinks(text, (written, _, form) => links.push(targetOf(written, form)));
  return { links, tags: [...prose.matchAll(TAG)].flatMap((match) => toTag(match[1]!) ?? []) };
}

/** A wikilink, or a Markdown link whose address is in angle brackets or is not. */
export type LinkForm = "wiki" | "angled" | "bare";

/**
 * Blanks the links in text that contains no code or HTML. `onLink` is given each internal link's target as written,
 * with any heading, and the offset at which it starts.
 */
export function withoutLinks(text: string, onLink: (written: string, at: number, form: LinkForm) => void): string {
  const live = text.replace(/\\[\\[#]|\$\$[^$]{1,5000}\$\$/g, blankOut);
  const withoutWikilinks = live.replace(WIKILINK, (whole, inside: string, at: number) => {
    // Read the target from the original text, since a name may contain what looks like code or an escape.
    const target = text.slice(at + 2, at + 2 + inside.length).split(/\\?\|/)[0]!;
    if (target.trim() !== "") onLink(target, at + 2, "wiki");
    return blankOut(whole);
  });
  return withoutWikilinks.replace(DESTINATION, (whole, angled: string | undefined, bare = "", at: number) => {
    const destination = angled ?? String(bare);
    const isOpened = withoutWikilinks.slice(Math.max(0, at - 2000), at).includes("[");
    if (isOpened && destination !== "" && !destination.includes(BLANK) && !EXTERNAL.test(destination)) {
      onLink(destination, at + whole.indexOf(destination, 2), angled === undefined ? "bare" : "angled");
    }
    return blankOut(whole);
  });
}

/** The file that a link names, without its heading or block. */
export function targetOf(written: string, form: LinkForm): string {
  const target = form === "wiki" ? written : percentDecoded(written.replace(/\\([!-/])/g, "$1"));
  return target.split("#")[0]!.replaceAll("\u00a0", " ").trim().normalize("NFC");
}

/** Normalises a tag. Returns undefined if Obsidian would not accept it. */
export function toTag(written: string): string | undefined {
  const tag = written.replace(/^#/, "").normalize("NFC").toLowerCase();
  return WHOLE_TAG.test(tag) && !/^\d+$/.test(tag) ? tag : undefined;
}

export function percentDecoded(destination: string): string {
  return destination.replace(/(?:%[0-9a-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run);
    } catch {
      return run;
    }
  });
}
