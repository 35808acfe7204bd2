import { projectName } from "../conversations/project-name.js";
import { type ArchivedConversation, type ArchivedTurn, readArchived } from "../conversations/read-archived.js";
import { TRACE_MARK } from "../conversations/write-turns.js";
import { linkTo } from "../links/write-link.js";
import { entriesOf } from "../memory/memory-note.js";
import { isInConflict } from "../merge/markers.js";
import { localDate } from "../notes/dates.js";
import { isUntrusted, readProperties } from "../notes/properties.js";
import type { Project } from "../projects/project.js";
import { redactedExcerpt } from "../safety/secrets.js";
import { withoutCode } from "../text/code-spans.js";
import { cleanText } from "../text/lines.js";
import { readingLength } from "../text/script.js";
import { isHidden, isPdfPath, noteNameOf } from "../vault/paths.js";
import { isPrivate } from "../vault/private-folders.js";
import { gateMessages } from "./messages.js";
import type { Evidence } from "./proposal.js";
import { textBefore, appearsIn } from "./wording.js";
import { type GateContext, refuse, requireSafe } from "./context.js";

/** A quote that the gate has found in the source that it cites. */
export interface VerifiedQuote {
  quote: string;
  link: string;
  /** The id of the conversation, or the note's path. It distinguishes two sources from one that is cited twice. */
  source: string;
  date: string;
  /**
   * True if the user wrote it. False for an assistant's or a tool's words, and for text pasted as a quotation or as
   * code.
   */
  isUsers: boolean;
  /** True if it comes from a feed, an article or a skill run's output. */
  isUntrusted?: boolean;
  /** The turn, entry or note around the quote. */
  context: string;
  /** Everything said and done in the source, without what tools returned. */
  whole: string;
  /** What tools returned, which anyone may have written. */
  results: string;
  /** The turns that follow the quote's, which may take it back. */
  later: ArchivedTurn[];
  /** The project in which it was said. */
  project?: Project | undefined;
}

export const WRITTEN_BY_USER = ["note", "thought", "topic", "book"];
const MIN_QUOTE_LENGTH = 6;
const MAX_QUOTES = 8;
/** Matches a negation just before a quote: "use npm" is a literal quote of "never use npm", but reverses its meaning. */
const CUT_NEGATION = /(?:\b(?:not|never|stop|avoid)|n't)(?: (?:ever|to))? $|(?:不要?|别|禁止|避免)再?$/;
const TRACED_RESULT = new RegExp(`^(${TRACE_MARK}.*?) →(.*)$`, "gm");

/** The text without code blocks and block quotes, which leaves what the author wrote themselves. */
export function ownWords(text: string): string {
  return withoutCode(text, "spans").replace(/^ {0,3}>.*$/gm, "");
}

export function cite({ link }: Pick<VerifiedQuote, "link">, label: string): string {
  return link.startsWith("[[") ? link.replace(/(?:\|[^|]*)?\]\]$/, () => `|${label}]]`) : link;
}

export async function verifyQuotes(gate: GateContext, evidence: Evidence[]): Promise<VerifiedQuote[]> {
  if (evidence.length > MAX_QUOTES) refuse(gateMessages.tooManyQuotes({ max: MAX_QUOTES }));
  await requireCitable(gate, evidence);
  const citations: VerifiedQuote[] = [];
  for (const each of evidence) {
    const citation = await verifyQuote(gate, each);
    const [note, block] = [noteNameOf(each.path), each.block];
    const where = block ? gateMessages.atBlock({ note, block }) : note;
    const leadUp = citation && textBefore(each.quote, citation.context);
    if (!citation || leadUp === undefined) {
      refuse(gateMessages.quoteNotFound({ quote: redactedExcerpt(each.quote, 60), where }));
    }
    if (readingLength(each.quote.trim()) < MIN_QUOTE_LENGTH) {
      refuse(gateMessages.quoteTooShort({ quote: each.quote }));
    }
    if (CUT_NEGATION.test(leadUp)) {
      refuse(gateMessages.quoteOmitsNot({ quote: redactedExcerpt(each.quote, 60) }));
    }
    requireSafe(each.quote);
    citations.push(citation);
  }
  return citations;
}

/**
 * Refuses sources that are private or kept out of git, because a lesson and its quote are shown to agents and pushed to
 * the remote.
 */
async function requireCitable({ settings, layout, exposure }: GateContext, evidence: Evidence[]): Promise<void> {
  const paths = evidence.map(({ path }) => path).filter((path) => path !== "" && !isHidden(path));
  if (paths.some((path) => isPrivate(settings, path))) refuse(gateMessages.privateSource(), "known");
  const pdf = paths.find(isPdfPath);
  if (pdf) refuse(gateMessages.pdfSource({ path: pdf }));
  // Conversations are exempt, because a user who keeps them out of git still wants lessons from them.
  const notes = paths.filter((path) => layout.kindOf(path) !== "conversation");
  const [kept] = await exposure.keptFromRemote(notes);
  if (kept) refuse(gateMessages.sourceKeptFromGit({ path: kept }), "outdated");
}

async function verifyQuote(gate: GateContext, { path, block, quote }: Evidence): Promise<VerifiedQuote | undefined> {
  const { overlay, layout, date, lookups } = gate;
  const kind = layout.kindOf(path);
  const text = isHidden(path) || kind === "review" ? undefined : await overlay.readable(path);
  if (text === undefined) return undefined;
  if (isInConflict(path, text)) refuse(gateMessages.sourceInConflict({ note: noteNameOf(path) }), "outdated");
  if (kind === "conversation") {
    const hold = await lookups.privacyHold();
    return hold ? refuse(hold, "outdated") : verifyTurnQuote(readArchived(path, text), block, quote);
  }
  const found = { quote, source: path, date: localDate(date), results: "", later: [] };
  const entry = kind === "memory" && block ? entriesOf(text).find(({ id }) => id === block) : undefined;
  if (entry) return { ...found, link: `[[#^${block}]]`, isUsers: false, context: entry.text, whole: entry.text };
  const context = cleanText(text);
  const properties = readProperties(context.split("\n"));
  const isOthers = isUntrusted(properties) || (kind === "thought" && properties.values.has("agent"));
  const isUsers = WRITTEN_BY_USER.includes(kind) && !isOthers && appearsIn(quote, ownWords(context));
  return {
    ...found,
    link: linkTo(path, await lookups.resolver()),
    isUsers,
    isUntrusted: isUntrusted(properties),
    context,
    whole: context,
  };
}

export function verifyTurnQuote(
  conversation: ArchivedConversation,
  block: string | undefined,
  quote: string,
): VerifiedQuote | undefined {
  const { path, id, turns, project, isOffRecord } = conversation;
  if (isOffRecord) refuse(gateMessages.sourceOffRecord({ note: noteNameOf(path) }));
  const turn = turns.find((each) => (block ? each.id === block : appearsIn(quote, each.text)));
  if (!turn) return undefined;
  const isUsers = turn.role === "user" && appearsIn(quote, ownWords(turn.text));
  return {
    quote,
    link: `[[${noteNameOf(path)}#^${turn.id}]]`,
    source: id,
    date: turn.time.slice(0, 10),
    isUsers,
    later: turns.slice(turns.indexOf(turn) + 1),
    project: conversation.repository,
    context: `${isUsers ? ownWords(turn.text) : turn.text}\n${projectName(project) ?? ""}`,
    whole: turns.map(({ text }) => text.replace(TRACED_RESULT, "$1")).join("\n"),
    results: turns.flatMap(({ text }) => [...text.matchAll(TRACED_RESULT)].map(([, , result]) => result)).join("\n"),
  };
}
