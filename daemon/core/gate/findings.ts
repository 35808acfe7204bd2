import { readProperties } from "../notes/properties.js";
import { proseOf } from "../notes/plain-text.js";
import { fromLiteral } from "../safety/literal.js";
import { linesOf } from "../text/lines.js";
import { noteNameOf } from "../vault/paths.js";
import { type GateContext, refuse, requireSafe } from "./context.js";
import { type VerifiedQuote, verifyQuotes } from "./evidence.js";
import { gateMessages } from "./messages.js";
import { MAX_SUMMARY } from "./notes.js";
import type { Finding } from "./proposal.js";
import { reportMessages } from "./report-messages.js";
import { requireLiterals, requireSupport } from "./support.js";
import { keyWords, overlap, withoutNumbers } from "./wording.js";

export interface CheckedFinding {
  claim: string;
  citations: VerifiedQuote[];
  held?: VerifiedQuote & { relation: "agrees" | "conflicts" };
}

/** The share of a claim's key words that must come from its quotes, and that must come from each one of them. */
const MIN_SHARE = { ofAll: 0.6, ofEach: 0.2 };
/** Words that pass judgement or give advice. A claim may have one only if its source does. */
const JUDGEMENT =
  /\b(?:I|my|should|ought|must|recommend|advis|best|worst|clearly|obviously|undoubtedly|surprising|impressive|promising|convincing|remarkabl|unfortunate|excellent|overrated|worth|probably)(?:(?<!\b(?:I|my))\w*)?\b(?!\/)|我认为|我觉得|依我看|应该|应当|必须|建议|推荐|最好|最佳|最差|显然|无疑|令人|值得|遗憾|可惜|大概/gi;
/** An asterisk between digits or between spaces is a sign of multiplication. */
const EMPHASIS = /(?<!\\)(?:`|\*(?!(?<=\d\*)\d|(?<= \*) ))/g;

/** A quote as a reader sees it, without the markup and addresses of the Markdown that it was found in. */
export const quoteAsProse = (quote: string) =>
  fromLiteral(proseOf(quote.replace(/\\\[/g, "(").replace(/\\\]/g, ")")).replace(EMPHASIS, "")).replace(/\s+/g, " ");

/** What an article's properties say of it. An article is an outside text that has an address. */
export function aboutArticle(path: string, text: string) {
  const { values } = readProperties(linesOf(text));
  const [title = noteNameOf(path), address, author, published] = ["title", "source", "author", "published"].map(
    (name) => values.get(name)?.[0],
  );
  return { title, address, author, published };
}

/** Refuses a finding whose quotes are not in kept articles, or whose claim says more than they do. */
export async function checkFinding(gate: GateContext, { claim, evidence, held }: Finding): Promise<CheckedFinding> {
  requireSafe(claim);
  if (claim.trim() === "") refuse(gateMessages.empty());
  if (claim.length > MAX_SUMMARY.characters) refuse(reportMessages.tooLong({ max: MAX_SUMMARY.characters }));
  if (evidence.length === 0) refuse(gateMessages.noEvidence());
  const citations = await verifyQuotes(gate, evidence);
  for (const { source, context, isUntrusted } of citations) {
    if (!isUntrusted || !aboutArticle(source, context).address) refuse(reportMessages.notAnArticle({ path: source }));
  }
  requireFaithful(claim, citations);
  if (!held) return { claim, citations };

  const [known] = (await verifyQuotes(gate, [held])) as [VerifiedQuote];
  // Unlike a lesson, a report may not name even a conversation that is kept out of git.
  const [kept] = await gate.exposure.keptFromRemote([held.path]);
  if (kept) refuse(gateMessages.sourceKeptFromGit({ path: kept }), "outdated");
  return { claim, citations, held: { ...known, relation: held.relation } };
}

function requireFaithful(claim: string, found: VerifiedQuote[]): void {
  // A long article holds most numbers somewhere, so only the quote and the article's byline may supply them.
  const citations = found.map((each) => {
    const { title, author, published } = aboutArticle(each.source, each.context);
    const quote = quoteAsProse(each.quote);
    return { ...each, quote, context: [quote, title, author, published?.slice(0, 4)].join("\n") };
  });
  const quotes = citations.map(({ quote }) => quote).join("\n");
  const judgement = claim.match(JUDGEMENT)?.find((word) => !quotes.match(JUDGEMENT)?.some(isLike(word)));
  if (judgement) refuse(reportMessages.opinion({ word: judgement }));
  requireLiterals(claim, citations, gateMessages.quotedWords());
  const words = withoutNumbers(claim);
  const isLoose =
    keyWords(words).size === 0 ||
    overlap(words, citations.map(({ context }) => context).join("\n")) < MIN_SHARE.ofAll ||
    citations.some(({ quote }) => overlap(words, quote) < MIN_SHARE.ofEach);
  if (isLoose) refuse(reportMessages.tooLoose());
  requireSupport(claim, citations);
}

const isLike = (word: string) => (other: string) => word.slice(0, 5).toLowerCase() === other.slice(0, 5).toLowerCase();
