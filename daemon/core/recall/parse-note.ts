import { INBOX_REQUEST_KINDS } from "../capture/inbox-request.js";
import { projectName } from "../conversations/project-name.js";
import { findLinkedFrom } from "../links/linked-from.js";
import { readEntry } from "../memory/entry.js";
import { isStarter, readSkillFile } from "../skills/skill.js";
import { atOnce, mapInSteps, type Steps } from "../slices.js";
import { fingerprint } from "../text/hash.js";
import { cleanText } from "../text/lines.js";
import type { Kind, Layout } from "../vault/layout.js";
import { isCanvasPath, noteNameOf, type VaultPath } from "../vault/paths.js";
import { type Block, scanBlocks } from "../notes/blocks.js";
import { readCanvas } from "../notes/canvas.js";
import { dateIn, localDate } from "../notes/dates.js";
import type { RawPassage, Note } from "../notes/note.js";
import { cutPassages } from "../notes/passages.js";
import { isUntrusted, type Properties, readProperties } from "../notes/properties.js";
import { referencesInBlocks, referencesInProse, toTag } from "../notes/references.js";

const DATE_PROPERTIES = [
  "date",
  "created",
  "date created",
  "date_created",
  "created_at",
  "published",
  "日期",
  "创建时间",
];
const LABEL_PROPERTIES = new Set(["title", "aliases", "tags", "cssclasses", "notewell"]);
const MAX_NAME_LENGTH = 300;
const MAX_PROPERTIES_PASSAGE_LENGTH = 4000;

type Content = Omit<Note, "path" | "passages" | "date"> & { cuts: RawPassage[]; date: string | undefined };

/** Reads a Markdown note or a canvas. Never throws: what cannot be read is named in `problem`. */
export function* parseNote(
  path: VaultPath,
  source: string,
  modifiedMs: number,
  layout: Layout,
  dailyDate?: string,
): Steps<Note> {
  const text = cleanText(source);
  const { cuts, date, ...content } = isCanvasPath(path)
    ? canvasContent(path, text)
    : yield* markdownContent(path, text, layout);
  // An empty note can still be found by its name, unless it is one that Notewell made to be filled later.
  if (cuts.length === 0 && layout.kindOf(path) !== "memory") {
    cuts.push({ headings: [], startLine: 1, endLine: 1, text: "" });
  }
  const ownDate = date ?? dailyDate ?? dateIn(noteNameOf(path));
  return {
    path,
    ...content,
    date: ownDate ?? localDate(new Date(modifiedMs)),
    ...(ownDate && { hasOwnDate: true }),
    passages: yield* mapInSteps(cuts, (cut) => ({
      ...cut,
      hash: fingerprint([content.title, ...cut.headings, cut.text].join("\n")),
    })),
  };
}

function canvasContent(path: VaultPath, text: string): Content {
  return { title: noteNameOf(path), aliases: [], tags: [], date: undefined, isHelp: false, ...readCanvas(text) };
}

function* markdownContent(path: VaultPath, text: string, layout: Layout): Steps<Content> {
  const lines = text.split("\n");
  const section = findLinkedFrom(lines, layout.owns(path));
  const properties = readProperties(lines);
  yield;
  const blocks = section
    ? [
        ...scanBlocks(lines.slice(0, section.start), properties.lineCount),
        { type: "rule" as const, start: section.start, end: section.end },
        ...scanBlocks(lines, section.end),
      ]
    : scanBlocks(lines, properties.lineCount);
  const property = (name: string) => properties.values.get(name) ?? [];
  const names = (name: string) => property(name).filter((value) => value.length <= MAX_NAME_LENGTH);
  const body = yield* referencesInBlocks(lines, blocks);
  const propertyLinks = [...properties.values.values()].flat().flatMap((value) => referencesInProse(value).links);
  const propertyTags = property("tags").flatMap((value) => value.split(/[,，\s]+/).flatMap((tag) => toTag(tag) ?? []));

  return {
    title: names("title")[0] ?? layout.skillOf(path) ?? noteNameOf(path),
    aliases: names("aliases"),
    tags: [...new Set([...propertyTags, ...body.tags])],
    links: [...new Set([...propertyLinks, ...body.links])],
    date: DATE_PROPERTIES.flatMap(property).map(dateIn).find(Boolean),
    // A gathered note is all quotes, so it is kept out of searches as help is. It would crowd out its own sources.
    isHelp:
      property("notewell").some((mark) => mark === "help" || mark === "gathered") ||
      (layout.skillOf(path) !== undefined && isStarter(readSkillFile(text))),
    ...(isUntrusted(properties) && { isUntrusted: true }),
    ...(isDraft(properties) && { isDraft: true }),
    ...(INBOX_REQUEST_KINDS.includes(property("notewell")[0] ?? "") && { isInboxRequest: true }),
    cuts: yield* cutsOf(layout.kindOf(path), lines, blocks, properties),
    ...(properties.problem && { problem: properties.problem }),
  };
}

const isDraft = ({ values }: Properties) =>
  values.get("draft")?.[0] === "true" ||
  ["status", "状态"].some((name) => /draft|writing|草稿|写作中/i.test(values.get(name)?.[0] ?? ""));

function* cutsOf(kind: Kind, lines: string[], blocks: Block[], properties: Properties): Steps<RawPassage[]> {
  if (kind === "memory") return memoryCuts(yield* cutPassages(lines, blocks, true));
  const cuts = yield* cutPassages(lines, blocks);
  // An imported highlight's heading has the day on which it was made, which may be years before the import.
  if (kind === "book") return [...cuts.map((cut) => asTurn(cut, undefined)), ...propertiesCuts(lines, properties)];
  if (kind !== "conversation") return [...cuts, ...propertiesCuts(lines, properties)];
  const project = projectName(properties.values.get("project")?.[0]);
  return cuts.map((cut) => asTurn(cut, project));
}

/**
 * Dates a passage by its turn's heading, because a conversation can run for days. The project's name is searched like a
 * heading.
 */
function asTurn(cut: RawPassage, project: string | undefined): RawPassage {
  const date = dateIn(cut.headings.at(-1) ?? "");
  return { ...cut, ...(date && { date }), headings: project ? [project, ...cut.headings] : cut.headings };
}

/** Makes one passage for each entry, with the entry's own date. The note's title and its hidden hint are left out. */
function memoryCuts(cuts: RawPassage[]): RawPassage[] {
  return cuts
    .filter(({ text }) => !/^(#+ .*|%%.*%%)$/.test(text))
    .map((cut) => {
      const entry = readEntry(cut.text);
      return entry?.date ? { ...cut, date: entry.date, values: entry.text } : cut;
    });
}

/** Properties such as an author or a summary are searched too. Dates, switches and the note's labels are not. */
function propertiesCuts(lines: string[], { lineCount, values, problem }: Properties): RawPassage[] {
  const inside = lines.slice(0, Math.max(0, lineCount - 1));
  const text = inside.slice(1).join("\n");
  if (problem ?? text.length > MAX_PROPERTIES_PASSAGE_LENGTH) {
    return atOnce(cutPassages(inside, [{ type: "text", start: 1, end: inside.length }]));
  }
  const words = [...values]
    .flatMap(([name, texts]) => (LABEL_PROPERTIES.has(name) ? [] : texts))
    .filter((value) => !/^(true|false|[\d\s:./+TZ-]{0,9}|\d{4}-\d\d-\d\d[\d\s:.+TZ-]*)$/i.test(value));
  return words.length === 0
    ? []
    : [{ headings: [], startLine: 2, endLine: lineCount - 1, text, values: words.join("\n") }];
}
