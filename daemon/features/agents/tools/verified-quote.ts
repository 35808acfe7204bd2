import { readArchived } from "../../../core/conversations/read-archived.js";
import { ownWords, verifyTurnQuote } from "../../../core/gate/evidence.js";
import { hedgesOn, type Objection } from "../../../core/gate/hedges.js";
import type { Evidence } from "../../../core/gate/proposal.js";
import { appearsIn, overlap } from "../../../core/gate/wording.js";
import { located } from "../../../core/memory/scope.js";
import { holdsIn, nameKeyOf, type Project } from "../../../core/projects/project.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { Files } from "../../../kernel/ports/files.js";
import { within } from "../../../kernel/within.js";
import type { LearningService } from "../../learning/index.js";
import type { ScopedCaller } from "./caller.js";

export interface QuoteDeps {
  files: Pick<Files, "scan">;
  learning: Pick<LearningService, "archiveLive" | "privacyHold">;
}

const RECENT = { notes: 5, turns: 12 };
const MIN_OVERLAP = 0.5;
/** The learner may be busy with a model for minutes, and the agent is waiting. */
const ARCHIVE_WAIT_MS = 5000;
const HEDGED =
  /\b(?:maybe|perhaps|might|could|would|someday|if|whether|wonder|suppose)\b|也许|可能|或许|如果|要不要|说不定|假如/i;
const ABOUT_THE_USER = /\b(?:the )?user(?:'s)?\b|用户的?/gi;
const ABSOLUTE = /\b(?:always|never|only|must)\b/gi;
const SENTENCE = /[^\n]+?(?:[.!?](?=\s)|[。！？]|$)/gm;

export const sentencesOf = (text: string) => (text.match(SENTENCE) ?? []).flatMap((each) => each.trim() || []);

/**
 * Finds where the user said it in a recent conversation. If the agent's quote is not there, it returns the user's
 * sentence that is most like the claim. The gate decides whether that supports the claim.
 */
export async function findVerifiedQuote(
  { files, learning }: QuoteDeps,
  caller: ScopedCaller,
  claim: string,
  quote: string | undefined,
  isGeneral = false,
): Promise<Evidence | undefined> {
  const { view, report } = caller;
  await within(
    ARCHIVE_WAIT_MS,
    learning.archiveLive(report).catch(() => undefined),
  );
  if (await learning.privacyHold()) return undefined;
  const notes = [...(await files.scan(view.layout.conversations))].sort(([, a], [, b]) => b.modifiedMs - a.modifiedMs);
  const newest: VaultPath[] = [];
  for (const [path] of notes) {
    if (path.endsWith(".md") && !view.policy.isPrivate(path)) newest.push(path);
    if (newest.length === RECENT.notes) break;
  }
  let best: (Evidence & { fit: number }) | undefined;
  for (const path of newest) {
    const { turns, isOffRecord, repository } = readArchived(path, (await view.overlay().readable(path)) ?? "");
    if (!isGeneral && !mayCite(caller, await located(view.overlay(), repository))) continue;
    const said = isOffRecord ? [] : turns.filter(({ role }) => role === "user").slice(-RECENT.turns);
    for (const { id: block, text } of said.reverse()) {
      if (quote !== undefined && appearsIn(quote, ownWords(text))) return { path, block, quote };
      for (const sentence of sentencesOf(ownWords(text))) {
        const fit = /[?？]$/.test(sentence) ? 0 : overlap(claim, sentence);
        if (fit >= MIN_OVERLAP && fit > (best?.fit ?? 0)) best = { path, block, quote: sentence, fit };
      }
    }
  }
  return best && { path: best.path, block: best.block, quote: best.quote };
}

/**
 * What was said in another project is no evidence for this one, unless the agent names this one from there. Even then
 * a namesake is left out, because a memory that cites it would count as the namesake's.
 */
function mayCite({ project, isWorkingThere, named }: ScopedCaller, saidIn: Project | undefined): boolean {
  if (!project || !saidIn || !isWorkingThere || holdsIn(saidIn, project)) return true;
  return named !== undefined && nameKeyOf(saidIn.name) !== nameKeyOf(project.name);
}

/** What shows that the user did not mean the cited words to last, such as "just this once". */
export async function hedgesOnQuote(
  { view }: ScopedCaller,
  { path, block, quote }: Evidence,
  claim: string,
): Promise<Objection[]> {
  const citation = verifyTurnQuote(readArchived(path, (await view.overlay().readable(path)) ?? ""), block, quote);
  return citation ? hedgesOn(claim, citation) : [];
}

/**
 * This is stricter than the gate, because the quote may be our own guess, and one different word can change the
 * meaning.
 */
export function supportsClaim({ quote }: Evidence, claim: string): boolean {
  const isAsFirm = (claim.match(ABSOLUTE) ?? []).every((word) => appearsIn(word, quote));
  return isAsFirm && !HEDGED.test(quote) && overlap(claim.replace(ABOUT_THE_USER, " "), quote) === 1;
}
