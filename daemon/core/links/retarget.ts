import { scanBlocks } from "../notes/blocks.js";
import { newParseBudget, withoutInert } from "../notes/inert.js";
import { readProperties } from "../notes/properties.js";
import { type LinkForm, referencesInProse, targetOf, withoutLinks } from "../notes/references.js";
import { bomOf, linesOf, linesWithEnds } from "../text/lines.js";
import { breaksWikilink, canBeLinked, encodedPath } from "./write-link.js";

/** Where a link stands in its note. Lines and columns count from 0. */
export interface LinkPlace {
  line: number;
  column: number;
  isProperty: boolean;
  /** The heading or block that it points at, with its `#`. */
  subpath: string;
}

/** Gives a link's new target, or nothing to leave it. A target is as the index has it: decoded, and with no heading. */
export type Retarget = (target: string, place: LinkPlace) => string | undefined;

interface Link extends LinkPlace {
  /** The part that names the file. */
  written: string;
  form: LinkForm;
}

/** The ways in which YAML may want a name written: as it is, inside single quotes, or inside double quotes. */
const YAML_ESCAPES = [
  (name: string) => name,
  (name: string) => name.replaceAll("'", "''"),
  (name: string) => name.replace(/["\\]/g, "\\$&"),
];

/**
 * Changes where a note's links lead, and no other byte: headings, labels, code and line ends stay. A link is left as
 * it is if its form cannot hold the new target.
 */
export function retargetLinks(text: string, retarget: Retarget): string {
  const [mark, lines] = [bomOf(text), linesOf(text)];
  const { lineCount } = readProperties(lines);
  const propertyLinks = (some: string[]) =>
    [...readProperties(some).values.values()].flat().flatMap((value) => referencesInProse(value).links);
  const inProperties = propertyLinks(lines);
  const ends = linesWithEnds(text.slice(mark.length)).map((line, at) => line.slice(lines[at]!.length));

  // From the right, so that an edit does not shift the links that are still to come.
  for (const link of linksIn(lines, lineCount).sort((a, b) => b.column - a.column)) {
    const read = targetOf(link.written, link.form);
    const target = link.isProperty ? inProperties.find((each) => YAML_ESCAPES.some((as) => as(each) === read)) : read;
    const next = target ? retarget(target, link) : undefined;
    const written = next === undefined || next === target ? undefined : spelled(next, link.form);
    if (written === undefined) continue;
    const line = lines[link.line]!;
    const lineWith = (name: string) =>
      line.slice(0, link.column) + name + line.slice(link.column + link.written.length);
    const readsBack = (edited: string) =>
      propertyLinks(lines.slice(0, lineCount).with(link.line, edited)).includes(next!);
    lines[link.line] = link.isProperty
      ? (YAML_ESCAPES.map((as) => lineWith(as(written))).find(readsBack) ?? line)
      : lineWith(written);
  }
  return mark + lines.map((line, at) => line + (ends[at] ?? "")).join("");
}

/** As `retargetLinks`, for a canvas's file cards and the links in its text cards. */
export function retargetCanvas(json: string, retarget: Retarget): string {
  return json.replace(/("(file|text)"\s*:\s*)("[^"\\\n]*(?:\\.[^"\\\n]*)*")/g, (whole, start, key, quoted: string) => {
    const value = JSON.parse(quoted) as string;
    // A file card holds a whole path, which the leading slash asks for.
    const next =
      key === "file"
        ? retarget(`/${value.normalize("NFC")}`, { line: 0, column: 0, isProperty: false, subpath: "" })?.slice(1)
        : retargetLinks(value, retarget);
    return next === undefined || next === value ? whole : String(start) + JSON.stringify(next);
  });
}

function linksIn(lines: string[], propertyLines: number): Link[] {
  const links: Link[] = [];
  const collect = (start: number, prose: string, original: string) =>
    withoutLinks(prose, (found, at, form) => {
      const before = original.slice(0, at).split("\n");
      const [, space = "", written = "", subpath = ""] = /^(\s*)([^#]*?)\s*(#.*)?$/.exec(found) ?? [];
      const [line, column] = [start + before.length - 1, before.at(-1)!.length + space.length];
      links.push({ line, column, written, subpath, form, isProperty: start < propertyLines });
    });
  lines.slice(0, propertyLines).forEach((line, at) => collect(at, line, line));
  const budget = newParseBudget();
  for (const { type, start, end } of scanBlocks(lines, propertyLines)) {
    const block = lines.slice(start, end).join("\n");
    if ((type === "text" || type === "heading") && block.includes("[")) {
      collect(start, withoutInert(block, budget), block);
    }
  }
  return links;
}

function spelled(target: string, form: LinkForm): string | undefined {
  if (form === "wiki") return breaksWikilink(target) ? undefined : target;
  if (!canBeLinked(target)) return undefined;
  return form === "bare" ? encodedPath(target) : target.replace(/[<>%\\|]/g, encodeURIComponent);
}
