import { proseOf } from "../../notes/plain-text.js";
import { readProperties } from "../../notes/properties.js";
import { cleanText } from "../../text/lines.js";
import { readingLength } from "../../text/script.js";
import { type DraftPart, partsOf } from "./draft-parts.js";
import { isFiller, isFrame, isFrameName, withoutReminders } from "./filler.js";

/** One thing that a draft says. Lines count from 1, and both are included. */
export interface Point {
  text: string;
  startLine: number;
  endLine: number;
}

export interface Outline {
  /** The draft's title and the words around its points, which tell what the points are about. It may be empty. */
  context: string;
  /** There is at least one. */
  points: Point[];
}

/** In a longer draft, neighbouring points are joined. Each takes a search, and more would not fit a page. */
const MAX_POINTS = 12;
/** A list or a run of sections of this size is the draft's outline. */
const MIN_OUTLINE = 3;
/** One shorter paragraph before an outline, or one or two after it, may only lead into or out of it. */
const MAX_FRAME_LENGTH = 220;
/** A shorter paragraph is a label or a remark. */
const MIN_PARAGRAPH_LENGTH = 30;
const MAX_LABEL_LENGTH = 40;
const MIN_NESTED_LENGTH = 20;
const BELOW_HEADINGS = 7;

export function outlineOf(draft: string): Outline {
  const lines = cleanText(draft).split("\n");
  const { lineCount, values } = readProperties(lines);
  const parts = partsOf(lines, lineCount)
    .map((part) => ({ ...part, text: withoutReminders(proseOf(part.text)) }))
    .filter(({ text }) => /\p{L}/u.test(text));
  const title = isTitle(parts) ? parts.shift() : undefined;
  const said = withLabels(withoutFiller(withNestedItems(parts)));
  const found = (said.length > 0 ? said : title ? [title] : parts).map(({ text, startLine, endLine }) => ({
    text,
    startLine,
    endLine,
  }));
  const points = inRuns(found, MAX_POINTS).map((run) => run.reduce(joined));
  const whole = proseOf(lines.slice(lineCount).join("\n")) || draft.trim();
  return {
    context: title?.text ?? values.get("title")?.[0] ?? "",
    points: points.length > 0 ? points : [{ text: whole, startLine: 1, endLine: lines.length }],
  };
}

/** A first heading is the title unless it has a sibling. So is a short first line with no full stop. */
function isTitle([first, ...rest]: DraftPart[]): boolean {
  if (first?.type === "heading") return !rest.some(({ type, depth }) => type === "heading" && depth <= first.depth);
  return (
    first?.type === "paragraph" && rest.length > 0 && /^.{1,80}$/.test(first.text) && !/[.。!！]$/.test(first.text)
  );
}

/** An item that only names what is nested in it works as a heading. What is nested in any other item explains that item. */
function withNestedItems(parts: DraftPart[]): DraftPart[] {
  const kept: DraftPart[] = [];
  for (const [at, part] of parts.entries()) {
    const [open, next] = [kept.at(-1), parts[at + 1]];
    const isNested = (inner?: DraftPart, outer?: DraftPart) =>
      outer?.type === "item" && inner !== undefined && inner.type !== "heading" && inner.depth > outer.depth;
    const saysSomething = ({ text }: DraftPart) => readingLength(text) >= MIN_NESTED_LENGTH;
    if (open && isNested(part, open)) kept[kept.length - 1] = { ...open, ...joined(open, part) };
    else if (isNested(next, part) && saysSomething(next!) && readingLength(part.text) <= MAX_LABEL_LENGTH) {
      kept.push({ ...part, type: "heading", depth: BELOW_HEADINGS + part.depth });
    } else kept.push(part);
  }
  return kept;
}

function withoutFiller(parts: DraftPart[]): DraftPart[] {
  const placesOf = (type: DraftPart["type"]) => parts.flatMap((part, at) => (part.type === type ? at : []));
  const [items, headings] = [placesOf("item"), placesOf("heading")];
  // The outline ends with its last item, or with the first paragraph under its last heading.
  const outline = [
    ...(items.length >= MIN_OUTLINE ? items : []),
    ...(headings.length >= MIN_OUTLINE ? [...headings, headings.at(-1)! + 1] : []),
  ];
  const [start, end] = outline.length > 0 ? [Math.min(...outline), Math.max(...outline)] : [0, parts.length];
  return parts.filter(({ type, text }, at) => {
    if (type === "heading") return true;
    const above = parts[at - 1];
    const isOnlyOne = above?.type === "heading" && (parts[at + 1]?.type ?? "heading") === "heading";
    if (isOnlyOne && isFrameName(above.text) && readingLength(text) <= MAX_FRAME_LENGTH / 2) return false;
    if (type === "item") return !isFiller(text, "middle");
    const length = readingLength(text);
    const isBesideOutline = (at === 0 && start === 1) || (at > end && parts.length - end <= 3);
    if (length < MIN_PARAGRAPH_LENGTH || (isBesideOutline && length <= MAX_FRAME_LENGTH && isFrame(text))) return false;
    return !isFiller(
      text,
      at === 0 && parts.length > 1 ? "first" : at >= parts.length - 2 && at > 1 ? "last" : "middle",
    );
  });
}

/** A heading with one paragraph under it states that paragraph's point, and one with nothing under it is a point itself. */
function withLabels(parts: DraftPart[]): Point[] {
  const isBody = (at: number) => parts[at] !== undefined && parts[at].type !== "heading";
  return parts.flatMap((part, at) => {
    if (part.type === "heading") {
      const isBare = !isBody(at + 1) && (parts[at + 1]?.depth ?? 0) <= part.depth;
      return isBare &&
        readingLength(part.text) >= MIN_PARAGRAPH_LENGTH / 2 &&
        !isFrameName(part.text) &&
        !isFiller(part.text, "middle")
        ? part
        : [];
    }
    const above = parts[at - 1];
    return above?.type === "heading" && !isBody(at + 1) ? joined(above, part) : part;
  });
}

const joined = (first: Point, second: Point): Point => ({
  text: `${first.text}\n${second.text}`,
  startLine: first.startLine,
  endLine: second.endLine,
});

/** Splits a list into at most `max` runs of about the same size. */
export function inRuns<Item>(items: Item[], max: number): Item[][] {
  const count = Math.min(items.length, max);
  const edge = (at: number) => Math.round((at * items.length) / count);
  return Array.from({ length: count }, (_, at) => items.slice(edge(at), edge(at + 1)));
}
