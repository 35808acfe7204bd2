import { join } from "node:path";
import { formatDateTime } from "../../../core/notes/dates.js";
import type { DraftPoint, RecallResult } from "../../../core/recall/schemas.js";
import { queryTermsOf, termsOf, wholeTermsOf } from "../../../core/recall/terms.js";
import { CJK, excerpt } from "../../../core/text/script.js";
import { withoutExtension } from "../../../core/vault/paths.js";
import { translate } from "../../../node/cli/language.js";
import { formatNotices } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import { vaultCliMessages } from "./messages.js";

const MAX_SHOWN_CHARACTERS = 1100;
const MAX_POINT_LENGTH = 100;
const CHARACTERS_BEFORE_MATCH = 150;
/** In a draft nearly every word matches something, so only the words named as reasons are highlighted. */
const MAX_HIGHLIGHTED_TERMS = 30;
const WORD = new RegExp(`[${CJK}]|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}])+`, "gu");

export function formatRecall(
  { results, points, notices, subject }: Output<"recall">,
  query: string,
  vault: string,
): string {
  if (points) return [...formatNotices(notices), ...formatPoints(points, results, vault)].join("\n\n");
  const found =
    results.length === 0
      ? [translate(notices.length > 0 ? vaultCliMessages.nothingSearchedMatches() : vaultCliMessages.nothingMatches())]
      : results.map((result, at) => formatResult(result, at + 1, subject ?? query, vault));
  return [...formatNotices(notices), ...found].join("\n\n");
}

/** Lists the points in the draft's order, each with its passages. */
function formatPoints(points: DraftPoint[], results: RecallResult[], vault: string): string[] {
  let rank = 0;
  return points.flatMap(({ text, startLine: line, match }, at) => {
    const own = results.filter(({ point = 0 }) => point === at);
    const remark =
      match === "none"
        ? vaultCliMessages.nothingBehind()
        : own.length === 0
          ? vaultCliMessages.overLimit()
          : match === "loose" && vaultCliMessages.littleBehind();
    const heading = colours.bold(
      translate(vaultCliMessages.point({ line, text: inert(excerpt(text, MAX_POINT_LENGTH)) })),
    );
    return [
      remark ? `${heading}\n${colours.dim(translate(remark))}` : heading,
      ...own.map((result) => formatResult(result, ++rank, "", vault)),
    ];
  });
}

function formatResult(result: RecallResult, rank: number, query: string, vault: string): string {
  const { path, heading, startLine, endLine, page, date, kind, why } = result;
  const place =
    colours.bold(inert(withoutExtension(path))) +
    (heading && !path.includes(heading) ? colours.cyan(` › ${inert(heading)}`) : "");
  const facts = [
    date,
    ...(kind === "note" || kind === "pdf" ? [] : [kind]),
    page ? `page ${page}` : startLine === endLine ? `line ${startLine}` : `lines ${startLine}–${endLine}`,
    ...(result.stance ? [translate(vaultCliMessages[result.stance]())] : []),
  ];
  const reasons = inert(why.map(({ detail }) => detail).join("; "));
  const named = reasons.match(/"[^"]+"|“[^”]+”/g)?.join(" ") ?? "";
  const text = highlight(
    inert(result.text),
    queryTermsOf(query).length > MAX_HIGHLIGHTED_TERMS ? named : `${query} ${named}`,
  );
  const link = `obsidian://open?path=${encodeURIComponent(join(vault, path) + (page ? `#page=${page}` : ""))}`;
  const body = [
    ...(text === "" ? [colours.dim(translate(vaultCliMessages.emptyNote()))] : text.split("\n")),
    colours.green(`↳ ${reasons}`),
    colours.dim(link),
  ];
  return [`${rank}. ${place}  ${colours.dim(facts.join(" · "))}`, ...body.map((line) => line && `   ${line}`)].join(
    "\n",
  );
}

/** Highlights the matching words, and shortens a long passage around the first of them. */
function highlight(text: string, words: string): string {
  const wanted = new Set(wholeTermsOf(words));
  const wantedIn = (part: string) => termsOf(part).filter((term) => wanted.has(term));
  // Chinese is searched by pairs of characters, so one character matches by either neighbour.
  const isInPair = (at: number) =>
    [text.slice(Math.max(0, at - 1), at + 1), text.slice(at, at + 2)]
      .flatMap(wantedIn)
      .some((term) => term.length === 2);
  const isMatch = (word: string, at: number) => wantedIn(word).length > 0 || (word.length === 1 && isInPair(at));
  const first = [...text.matchAll(WORD)].find((match) => isMatch(match[0], match.index))?.index ?? 0;
  const from = Math.max(0, Math.min(first - CHARACTERS_BEFORE_MATCH, text.length - MAX_SHOWN_CHARACTERS));
  const left = text.length - from - MAX_SHOWN_CHARACTERS;
  const shown = text
    .slice(from, from + MAX_SHOWN_CHARACTERS)
    .replace(WORD, (word, at: number) => (isMatch(word, from + at) ? colours.bold(colours.yellow(word)) : word));
  return (
    (from > 0 ? "…" : "") +
    shown +
    (left > 0 ? colours.dim(translate(vaultCliMessages.moreCharacters({ count: left }))) : "")
  );
}

export function formatLinks({ path, links, backlinks, unresolved, tags }: Output<"links">): string {
  const list = (title: string, items: string[]) => [
    "",
    colours.bold(`${title} (${items.length})`),
    ...items.map((item) => `  ${inert(item)}`),
  ];
  const hashed = tags.map((tag) => `#${tag}`);
  return [
    inert(path),
    ...list("Links", links),
    ...list("Backlinks", backlinks),
    ...list("Unresolved", unresolved),
    ...list("Tags", hashed),
  ].join("\n");
}

export function formatLog({ changes }: Output<"log">): string {
  const lines = changes.map(({ id, actor, date, summary }) => {
    const when = formatDateTime(date);
    return `${colours.yellow(inert(id))}  ${colours.dim(when)}  ${colours.cyan(inert(actor).padEnd(8))}  ${inert(summary)}`;
  });
  return lines.join("\n") || translate(vaultCliMessages.noChanges());
}
