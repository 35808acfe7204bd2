import { type DisplayText, type Language, render } from "../../../core/i18n.js";
import { shortHash } from "../../../core/text/hash.js";
import { excerpt } from "../../../core/text/script.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { OutwardWrite } from "../../tools/api.js";
import { visibleJson } from "../../tools/index.js";
import type { ChatDeps } from "../deps.js";
import { buttons, chatMessages as messages } from "../messages.js";
import { isOpen, masked, namesPrivateTopic, withoutComments } from "../shown-text.js";
import { type Action, type ActionOf, type Choice, type Outcome, type Reply, say, type Task } from "../task.js";

type Proposal = Awaited<ReturnType<ChatDeps["reviews"]["review"]>>["proposals"][number];

const AT_A_TIME = 5;
/** Nobody reads more than this on a phone before saying yes. */
const MAX_LENGTH = 12_000;

const yesAndNo = (answer: (isYes: boolean) => Action): Choice[] => [
  { label: buttons.yes(), word: "yes", action: answer(true) },
  { label: buttons.no(), word: "no", action: answer(false) },
];
const joined = (parts: (DisplayText | undefined)[], language: Language) =>
  parts.flatMap((part) => (part ? render(part, language) : [])).join("\n");

export const waitingWrites = ({ service }: ChatDeps["outside"]) =>
  service.writes().filter(({ state }) => state === "waiting");

/** A write can be approved here only if every character of its arguments is shown. */
export function writeQuestion(view: VaultView, write: OutwardWrite, language: Language): Reply {
  const { id, digest, skill, tool, about } = write;
  const exact = visibleJson(write.arguments);
  const text = joined([messages.wantsToWrite({ skill, tool }), about, messages.exactArguments(), exact], language);
  if (text.length > MAX_LENGTH || masked(view, text) !== text || !isOpen(view.policy, [write.note])) {
    return { text: messages.writeNotShown() };
  }
  return { text, isExact: true, choices: yesAndNo((isYes) => ({ kind: "write", id, digest, isYes })) };
}

const versionOf = ({ summary, diff, memory }: Proposal) => shortHash(summary, memory?.text ?? diff);

/** It gives nothing for a proposal that touches anything private, since any part of it may come from there. */
function reviewQuestion(view: VaultView, proposal: Proposal, language: Language): Reply | undefined {
  const { id, path, summary, reason, evidence, diff, memory, project, problem } = proposal;
  const sources = [path, ...evidence.map((each) => each.path)];
  const all = joined([summary, reason, diff, memory?.text, ...evidence.map(({ quote }) => quote)], language);
  if (!isOpen(view.policy, sources) || masked(view, all) !== all || namesPrivateTopic(view, all)) return undefined;
  if (view.policy.isPrivate(view.layout.memory) || (!memory && withoutComments(diff) !== diff)) return undefined;
  const quote = evidence[0] && messages.evidence({ quote: excerpt(withoutComments(evidence[0].quote), 300) });
  const replaces = memory?.replaces && messages.replaces({ text: memory.replaces });
  const what = memory ? [project ? `${memory.text} (${project})` : memory.text, replaces] : [summary, diff];
  const text = joined([...what, reason, quote, problem], language);
  if (text.length > MAX_LENGTH) return undefined;
  return { text, sources, choices: yesAndNo((isYes) => ({ kind: "review", id, shown: versionOf(proposal), isYes })) };
}

export async function listQuestions({ openView, outside, reviews }: ChatDeps, { language }: Task): Promise<Outcome> {
  const view = openView();
  await view.followPrivate();
  const writes = waitingWrites(outside);
  const { proposals } = await reviews.review({});
  const open = proposals.flatMap((each) => reviewQuestion(view, each, language) ?? []);
  const all = [...writes.map((each) => writeQuestion(view, each, language)), ...open];
  const replies = all.slice(0, AT_A_TIME);
  if (all.length > AT_A_TIME) replies.push({ text: messages.moreWait({ count: all.length - AT_A_TIME }) });
  else if (open.length < proposals.length) replies.push({ text: messages.onlyOnComputer() });
  return replies.length > 0 ? { replies } : say(messages.nothingWaits());
}

export async function answerReview({ reviews }: ChatDeps, { id, shown, isYes }: ActionOf<"review">): Promise<Outcome> {
  const proposal = (await reviews.review({})).proposals.find((each) => each.id === id);
  if (!proposal || versionOf(proposal) !== shown) return say(messages.proposalChanged());
  const { change, state } = await reviews[isYes ? "review/accept" : "review/reject"]({ id });
  const text = isYes ? messages.accepted() : messages.rejected();
  const action: Action = { kind: "undo", change, what: excerpt(proposal.summary, 60) };
  return state === "unchanged" ? say(text) : say(text, { label: buttons.undo(), word: "undo", action });
}

export async function answerWrite({ outside }: ChatDeps, { id, digest, isYes }: ActionOf<"write">): Promise<Outcome> {
  const { operations } = outside;
  const write = isYes ? await operations["tool/approve"]({ id, digest }) : await operations["tool/decline"]({ id });
  return say(write.message);
}
