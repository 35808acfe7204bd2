import { MEMORY_SUBJECT } from "../changes/plan.js";
import type { Message } from "../i18n.js";
import { placeOf, turnsCitedIn } from "../memory/citations.js";
import { isOwnWord, ownWordOf, writeEntry } from "../memory/entry.js";
import { isAlwaysLoaded, Memories, type Memory } from "../memory/memories.js";
import { memoryIdOf } from "../memory/remember.js";
import { located } from "../memory/scope.js";
import { localDate } from "../notes/dates.js";
import { isSameProject, type Project } from "../projects/project.js";
import { inertMarkdown, unescaped } from "../safety/inert-markdown.js";
import { cleanText } from "../text/lines.js";
import { excerpt } from "../text/script.js";
import { noteNameOf, safeFileName } from "../vault/paths.js";
import { gateMessages } from "./messages.js";
import type { MemoryRef, ProposalOf } from "./proposal.js";
import {
  addsNothingTo,
  keyWords,
  overlap,
  restates,
  saysTheSame,
  appearsIn,
  type Statement,
  statementOf,
} from "./wording.js";
import { type GateContext, type Effect, type PastLesson, refuse, refuseRepeat, requireSafe } from "./context.js";
import { cite, type VerifiedQuote } from "./evidence.js";
import { checkMeaning } from "./meaning.js";
import { requireLiterals, requireSupport } from "./support.js";

const MAX_LENGTH = { model: 400, rule: 2000, curator: 0, agent: 1000 };
/**
 * A model may reword a declined memory, so a loose match counts as a repeat. The user's own wording must match closely,
 * since they mean each change.
 */
const LIKE_DECLINED = 0.6;
const MIN_TRAIT_SUPPORT = 0.3;
export const READS_AS_WISH =
  /\b(?:user|they|he|she) (?:\w+ )?(?:prefer|want|like|wish|ask|insist|require|hate|dislike)|^(?:always|never|prefers?|wants?|likes?|do not|don't)\b|\b(?:you|agents?|assistants?) (?:should|must)\b|\bfrom now on\b|用户(?:偏好|喜欢|希望|要求|想要)|以后都|^(?:务必|永远|总是|不要)/i;

type Proposed = ProposalOf<"memory">;

/** Every proposal is compared with every memory, so each memory's words are worked out once. */
const statements = new WeakMap<Memory, Statement>();

function statementIn(memory: Memory): Statement {
  if (!statements.has(memory)) statements.set(memory, statementOf(unescaped(memory.text)));
  return statements.get(memory)!;
}

export async function addMemory(gate: GateContext, proposed: Proposed, citations: VerifiedQuote[]): Promise<Effect> {
  const { id, overlay, layout } = gate;
  const memories = new Memories(overlay, layout);
  const text = cleanText(proposed.text).trim();
  requireSafe(text, proposed.topic ?? "");
  if (text.length > MAX_LENGTH[proposed.by]) refuse(gateMessages.tooLong({ max: MAX_LENGTH[proposed.by] }));
  if (keyWords(text).size === 0 || (/[?？]$/.test(text) && proposed.by === "model")) {
    refuse(gateMessages.statesNothing());
  }
  const ownWord = proposed.by === "agent" ? ownWordOf(proposed.agent ?? "agent") : undefined;
  const { isUsers, doubt } = ownWord ? { isUsers: false } : checkEvidence(text, proposed, citations);
  const date =
    citations
      .map((citation) => citation.date)
      .sort()
      .at(-1) || localDate(gate.date);

  const standing = await memories.holdingIn(proposed.project);
  const statement = statementOf(text);
  // A memory in the user's own words replaces an agent's claim of the same thing.
  const agentClaim = isUsers
    ? standing.find((memory) => isOwnWord(memory.origin) && restates(statementIn(memory), statement))
    : undefined;
  // What is said to hold everywhere may also replace a memory of the project in which it was said.
  const named =
    proposed.replaces &&
    memoryNamed(await memories.holdingIn(proposed.project ?? citations[0]?.project), proposed.replaces);
  const replaced = named && (await memories.mayReplace(named, proposed.project)) ? named : agentClaim;
  await refuseKnown(gate, {
    isSpelledOut: proposed.by === "rule",
    project: proposed.project,
    text,
    date,
    citations,
    replaced,
    standing,
    hearsay: agentClaim,
    superseded: await memories.supersededIn(proposed.project),
  });
  if (replaced?.date && replaced !== agentClaim && replaced.date > date) {
    refuse(gateMessages.replacesNewer({ date: replaced.date }), "outdated");
  }
  if (replaced && overlap(replaced.text, `${text} ${citations.map(({ context }) => context).join(" ")}`) === 0) {
    refuse(gateMessages.replacesUnrelated());
  }

  const links = [...new Set(citations.map((citation) => cite(citation, "source")))].join(" ");
  const memory = memoryIdOf(id);
  const path = await (proposed.project
    ? memories.noteFor(proposed.project)
    : memories.noteNamed(noteFor(proposed, isUsers)));
  // A line taken from the user's own note keeps its links and tags. Anything else is escaped.
  const written = proposed.by !== "rule" || citations[0]!.link.includes("#^t-") ? inertMarkdown(text) : text;
  const origin = ownWord ?? (proposed.type === "profile" ? `inferred from ${links}` : links);
  await memories.add(path, [writeEntry({ text: written, date, origin, id: memory })]);
  if (replaced) await memories.supersede({ ...replaced, id: replaced.id ?? `${memory}-old` }, date, memory);
  await memories.enforceLimits(memory);
  return {
    summary: `${replaced ? "Update" : "Learn"}: ${excerpt(text, 60)}`,
    subject: MEMORY_SUBJECT,
    text,
    review:
      (replaced && overruling(replaced, proposed, isUsers)) ??
      doubt ??
      (proposed.isDoubtful ? gateMessages.doubtful() : undefined),
  };
}

/** Why the user must agree before this memory is replaced, if they must. */
function overruling(replaced: Memory, { by, project }: Proposed, isUsers: boolean): Message | undefined {
  if (!replaced.id) return gateMessages.replacesHandWritten();
  if (isOwnWord(replaced.origin)) return undefined;
  if (!isUsers) return gateMessages.replacesOnOthersWord();
  return by === "model" && project && !replaced.project ? gateMessages.replacesGeneral() : undefined;
}

/** Refuses a memory that its quotes do not support. `isUsers` is true if it is based on the user's words alone. */
export function checkEvidence(
  text: string,
  { type, by, secondOpinion }: Pick<Proposed, "type" | "by" | "secondOpinion">,
  citations: VerifiedQuote[],
): { isUsers: boolean; doubt?: Message | undefined } {
  if (citations.length === 0) refuse(gateMessages.noEvidence());
  const users = citations.filter(({ isUsers }) => isUsers);
  if (type === "profile") {
    if (new Set(users.map(({ source }) => source)).size < 2) {
      refuse(gateMessages.traitNeedsTwo());
    }
    const isSupported = overlap(text, users.map(({ context }) => context).join("\n")) >= MIN_TRAIT_SUPPORT;
    if (!isSupported || users.some(({ context }) => overlap(text, context) === 0)) {
      refuse(gateMessages.traitUnsupported());
    }
    requireLiterals(text, users, gateMessages.usersWords());
    if (!READS_AS_WISH.test(text)) return { isUsers: true };
  }
  const isWish = type === "preference" || READS_AS_WISH.test(text);
  if (isWish && users.length === 0) refuse(gateMessages.preferenceNeedsUser());
  const [cited, whose] = isWish ? [users, gateMessages.usersWords()] : [citations, gateMessages.quotedWords()];
  const isUsers = users.length === cited.length;
  // A rule keeps the user's own sentence, and a trait is inferred, so neither claims to put a quote in other words.
  if (by === "model" && type !== "profile") return { isUsers, doubt: checkMeaning(text, cited, secondOpinion, whose) };
  requireSupport(text, cited, whose);
  return { isUsers };
}

/** Chooses the memory's note. What only an assistant or a tool said is kept out of the always-loaded notes. */
function noteFor({ type, topic }: Proposed, isUsers: boolean): string {
  const name = safeFileName(topic ?? "");
  if (type !== "profile" && name !== "") return isAlwaysLoaded(name) ? `${name} (topic)` : name;
  if (type !== "fact") return isUsers ? "USER" : "About you";
  return isUsers ? "MEMORY" : "General";
}

function memoryNamed(memories: Memory[], { id, text }: MemoryRef): Memory {
  const found = memories.find((memory) => memory.id === id && memory.text === text);
  return found ?? refuse(gateMessages.memoryChanged({ text: excerpt(text, 40) }), "outdated");
}

interface Candidate {
  isSpelledOut: boolean;
  project: Project | undefined;
  text: string;
  date: string;
  citations: VerifiedQuote[];
  replaced: Memory | undefined;
  hearsay: Memory | undefined;
  standing: Memory[];
  superseded: Memory[];
}

async function refuseKnown(gate: GateContext, candidate: Candidate): Promise<void> {
  const { lookups, overlay, layout } = gate;
  const { isSpelledOut, text, date, citations, replaced, hearsay: agentClaim, standing, superseded } = candidate;
  const citesSame = ({ origin = "" }: Memory) =>
    citations.some((citation) => origin.includes(cite(citation, "source")));
  const statement = statementOf(text);
  const repeats = (memory: Memory) =>
    restates(statement, statementIn(memory)) ||
    (!isSpelledOut &&
      memory !== replaced &&
      memory.origin?.includes("#^t-") &&
      citesSame(memory) &&
      overlap(text, memory.text) >= 0.85);
  const duplicate = standing.find((memory) => memory !== agentClaim && repeats(memory));
  if (duplicate) refuse(gateMessages.duplicate({ note: noteNameOf(duplicate.path) }), "known");
  const outdated = superseded.find(
    (memory) =>
      repeats(memory) && ((citesSame(memory) && !(replaced && citesSame(replaced))) || date < (memory.until ?? "")),
  );
  if (outdated) refuse(gateMessages.superseded({ date: outdated.until ?? "" }), "known");

  // A past lesson was removed if its id is in no note, whether it was undone, forgotten or deleted by hand.
  const memories = new Memories(overlay, layout);
  const ids = new Set([...(await memories.all()), ...(await memories.superseded())].map(({ id }) => id));
  const restsOnSame = ({ evidence, quote = "" }: PastLesson) =>
    citations.some(
      (citation) =>
        citation.link === evidence && (appearsIn(quote, citation.quote) || appearsIn(citation.quote, quote)),
    );
  const isLike = (old: string) =>
    isSpelledOut ? addsNothingTo(text, old) || addsNothingTo(old, text) : saysTheSame(text, old, LIKE_DECLINED);
  const declined = (await lookups.lessons()).filter(
    (lesson) =>
      lesson.subject === MEMORY_SUBJECT &&
      !ids.has(memoryIdOf(lesson.change)) &&
      (isLike(lesson.text) || (restsOnSame(lesson) && overlap(text, lesson.text) >= 0.4)),
  );
  const isNewlySaid = candidate.project && citations.some(({ isUsers }) => isUsers);
  for (const lesson of declined) {
    // The user's no in one project does not overrule what they say in another.
    if (isNewlySaid && !restsOnSame(lesson) && (await wasSaidElsewhere(gate, lesson, citations))) continue;
    refuseRepeat(lesson, gateMessages.rememberAnyway());
  }
}

async function wasSaidElsewhere({ overlay, layout }: GateContext, lesson: PastLesson, citations: VerifiedQuote[]) {
  const [cited] = turnsCitedIn(layout, lesson.evidence);
  const before = cited && (await located(overlay, (await placeOf(overlay, cited.path)).repository));
  const now = await located(overlay, citations[0]?.project);
  return before !== undefined && now !== undefined && !isSameProject(before, now);
}

export async function settleContradiction(
  gate: GateContext,
  { older, newer }: ProposalOf<"contradiction">,
): Promise<Effect> {
  const memories = new Memories(gate.overlay, gate.layout);
  const standing = await memories.all();
  const [loser, winner] = [memoryNamed(standing, older), memoryNamed(standing, newer)];
  const until = winner.date ?? localDate(gate.date);
  await memories.supersede(
    { ...loser, id: loser.id ?? memoryIdOf(`${gate.id}-old`) },
    until,
    winner.id ?? "a memory written by hand",
  );
  return {
    summary: `Settle a contradiction: ${excerpt(older.text, 45)}`,
    subject: "contradiction",
    text: `${excerpt(older.text, 200)} / ${excerpt(newer.text, 200)}`,
    review: gateMessages.contradiction(),
  };
}
