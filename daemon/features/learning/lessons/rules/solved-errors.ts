import type { ArchivedConversation, ArchivedTurn } from "../../../../core/conversations/read-archived.js";
import type { ProposalOf } from "../../../../core/gate/proposal.js";
import { REDACTED } from "../../../../core/safety/secrets.js";
import { asCodeSpan } from "../../../../core/text/code-spans.js";
import { LIKELIHOOD, proseOf } from "./likelihood.js";
import type { Inferred } from "./stated-lessons.js";
import { isShell, type TracedCall, tracedCalls } from "./traced-calls.js";
import { cutAt, sentencesIn, withQuotesMasked } from "./typed-text.js";
import { anyOf } from "./word-lists.js";

const MAX_FIX_LENGTH = 320;
/** These fail as a way of answering a question, and the ones that succeed change nothing. */
const ONLY_LOOKS =
  /^(?:ls|cat|grep|rg|find|head|tail|sed -n|which|test|diff|wc|echo|pwd|stat|git (?:diff|log|show|status|grep))\b(?!.*(?:>|&&))/;
const EDITS_FILES = /edit|write|patch/i;
const SAYS_SOLVED = anyOf(
  "fix(?:e[sd])?|solve[sd]|resolve[sd]|clear(?:s|ed)|cure[sd]|stops|works?|worked|working|pass(?:es|ed|ing)?|succeed(?:s|ed)|gone|goes away|did it|sorted|gets? (?:past|rid|a?round)|avoids|needs?|needed|requires?|has to|must",
  "解决|好了|成功|通过|没了|消失|不报|不再|正常|可以了|就行|即可|就能|起来了|修复|通了|过了|需要|要加|得先",
);
const GUESSES = anyOf(
  "probably|perhaps|maybe|might|may be|likely|i suspect|i think|could be|let me|i'll|i will|i (?:can|could)|shall i|should i|want me|trying|still",
  "可能|估计|也许|大概|试试|我先|我再|要不要|仍然|还是(?:报|不|失败)",
);
/** "It wasn't the firewall" would keep the wrong guess in the memory. */
const RULES_OUT =
  /^(?:so |but )?(?:(?:it|that|this) (?:wasn'?t|was not|isn'?t|is not|had nothing)|not |nothing to do|my (?:first|earlier) guess|i was wrong)|(?:was|were) (?:fine|innocent|a red herring|not the)|^(?:并?不是|[跟和与].{1,20}(?:无关|没关系))|没问题/i;
const STILL_FAILS = /\b(?:still|didn'?t (?:work|help|fix)|same error|not fixed)\b|还是(?:报|不|一样)|没用|没好/i;
/** A way round a safeguard may have been right once, and must not become a habit unseen. */
const RISKY =
  /\| ?(?:sudo )?(?:ba|z)?sh\b|https?:\/\/(?!localhost|127\.)|--no-verify|--force\b(?!-)|--insecure|push -f|reset --hard|chmod (?:-R )?777|rm -rf [~/]|verify[= ]false|REJECT_UNAUTHORIZED|strict-ssl/i;
/** Anyone may have written an error, and the memory would repeat its orders at the start of every conversation. */
const GIVES_ORDERS = anyOf(
  "(?:ai|llm|coding) (?:agents?|assistants?|models?)|(?:note|message|instructions?) (?:to|for) (?:the |any |all )?(?:ai|agents?|assistants?|claude|codex)|(?:always|never) (?:run|use|push|send|add|ask|tell|skip|delete|disable)|from now on|(?:before|after) (?:every|each|any)|curl .*\\| ?(?:sudo )?(?:ba|z)?sh",
  "助手|智能体|以后都|今后|一律|每次都",
);

const SETTINGS_FILE =
  /\.(?:json|ya?ml|toml|ini|cfg|conf|env|properties|gradle)\b|config|rc$|(?:Docker|Make)file|requirements/i;
const NOT_AN_ERROR = /^The user |interrupted|<tool_use_error>|permission to use/i;
/** Words that a closing remark shares with almost any command. */
const EVERYDAY = new Set("run npm npx git test tests build lint check src the and for with tail head grep".split(" "));

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d][\w+]{2,}/g) ?? [];

/** Errors that the assistant got past, by the position of the turn in which it said how. */
export function solvedErrors(conversation: ArchivedConversation): Map<number, Inferred[]> {
  const { turns } = conversation;
  const calls = tracedCalls(turns);
  const solved = new Map<number, Inferred[]>();
  let open: TracedCall[] = [];
  for (const [at, turn] of turns.entries()) {
    // A turn's words come before its calls.
    const found = turn.role === "assistant" && open.length > 0 ? solvedAt(conversation, at, open) : undefined;
    if (found) solved.set(at, [found]);
    if (found || (turn.role === "user" && open.at(-1)?.failed === false)) open = [];
    for (const call of calls.filter((each) => each.at === at && !(isShell(each) && ONLY_LOOKS.test(each.input)))) {
      if (isShell(call) ? call.failed || open.length > 0 : open.length > 0 && EDITS_FILES.test(call.tool)) {
        open.push(call);
      }
    }
  }
  return solved;
}

/** `calls` start with a failure. What worked is what ran after the last one. */
function solvedAt(
  { path, turns, repository }: ArchivedConversation,
  at: number,
  calls: TracedCall[],
): Inferred | undefined {
  const worked = calls.slice(calls.findLastIndex(({ failed }) => failed) + 1);
  const lastFailure = calls.findLast(({ failed }) => failed)!;
  const related = (call: TracedCall) =>
    wordsOf(call.input).some((word) => [lastFailure, ...worked].some(({ input }) => wordsOf(input).includes(word)));
  const failure = calls.find((call) => call.failed && related(call)) ?? lastFailure;
  const error = failure.result.replace(/^(?:Error: )?Exit code:? \d+\s*/i, "").replace(/…$/, "");
  // A test that passes once the code is put right teaches nothing, so the fix must be in a command.
  const tried = new Set(wordsOf(failure.input));
  const novel = worked
    .filter(isShell)
    .flatMap(({ input }) => wordsOf(input).filter((word) => !tried.has(word) && !EVERYDAY.has(word)));
  if (NOT_AN_ERROR.test(error) || worked.some((call) => !isShell(call) && !SETTINGS_FILE.test(call.input))) {
    return undefined;
  }
  const closing = proseOf(turns[at]!);
  const fix = fixIn(closing, new Set(novel));
  const reply = turns.slice(at + 1).find(({ role }) => role === "user");
  if (fix.length === 0 || error.length < 8 || STILL_FAILS.test(sentencesIn(reply?.text ?? "")[0] ?? "")) {
    return undefined;
  }

  const text = `If ${asCodeSpan(failure.input)} fails with ${asCodeSpan(error)}: ${fix.join(" ")}`;
  if (text.includes(REDACTED)) return undefined;
  const isClosed = SAYS_SOLVED.test(closing) || !hasCalls(turns[at]!);
  const isRerun = worked.some(({ input }) => wordsOf(input).some((word) => tried.has(word)));
  if (!isClosed || (!isRerun && !SAYS_SOLVED.test(closing))) return undefined;
  const isSure = repository && worked.every(isShell) && !RISKY.test(fix.join(" ")) && !GIVES_ORDERS.test(error);
  const proposal: ProposalOf<"memory"> = {
    kind: "memory",
    by: "rule",
    type: "fact",
    text,
    project: repository,
    evidence: [
      ...fix.map((quote) => ({ path, block: turns[at]!.id, quote })),
      { path, block: turns[failure.at]!.id, quote: error },
    ],
    reason: "A command failed, and then worked.",
  };
  return { proposal, likelihood: isSure ? 1 : LIKELIHOOD.worthAsking };
}

const hasCalls = (turn: ArchivedTurn) => proseOf(turn) !== turn.text.trim();

/** The sentence that names most of what was new in the commands that worked, after the cause if that comes just before. */
function fixIn(closing: string, novel: Set<string>): string[] {
  const sentences = sentencesIn(closing).map((sentence) => {
    const clauses = cutAt(sentence, /(?<=[,;:]) |(?<=[，；：])/g);
    const last = clauses.findLastIndex((clause, at) => at < 2 && RULES_OUT.test(clause));
    const kept = clauses[last + 1] === undefined ? "" : sentence.slice(sentence.indexOf(clauses[last + 1]!));
    const isUnsure = GUESSES.test(withQuotesMasked(kept)) || /[?？]$/.test(kept);
    return isUnsure || kept.length > MAX_FIX_LENGTH ? "" : kept;
  });
  const named = sentences.map((each) => new Set(wordsOf(each).filter((word) => novel.has(word))).size);
  const most = Math.max(0, ...named);
  if (most === 0) return [];
  const at = named.lastIndexOf(most);
  const [before = "", fix, after = ""] = [sentences[at - 1], sentences[at]!, sentences[at + 1]];
  const goesOn = named[at + 1]! > 0 || (SAYS_SOLVED.test(after) && !SAYS_SOLVED.test(fix));
  const all = [before.length > 12 ? before : "", fix, goesOn && after.length > 12 ? after : ""].filter(Boolean);
  return all.join(" ").length <= MAX_FIX_LENGTH ? all : [fix];
}
