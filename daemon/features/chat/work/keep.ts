import { NotewellError } from "../../../core/errors.js";
import { type DisplayText, sentences } from "../../../core/i18n.js";
import { validateMemory } from "../../../core/memory/remember.js";
import { localDate } from "../../../core/notes/dates.js";
import { inertMarkdown } from "../../../core/safety/inert-markdown.js";
import { asLiteral } from "../../../core/safety/literal.js";
import type { ChangeReply } from "../../../core/schemas.js";
import { excerpt } from "../../../core/text/script.js";
import { typedAddresses } from "../../../core/text/typed-addresses.js";
import { fileNameOf } from "../../../core/vault/paths.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { captureChange, filingFor, rememberChange, undoChange } from "../../vault/index.js";
import type { ChatDeps } from "../deps.js";
import { buttons, chatMessages as messages } from "../messages.js";
import { isQuestion } from "../read-message.js";
import {
  type Action,
  type ActionOf,
  type Choice,
  type Keep,
  type Outcome,
  say,
  type Task,
  type Undo,
} from "../task.js";

/** How much of a message is quoted to say what was undone. */
const QUOTED_LENGTH = 60;

export const undoOf = ({ change }: ChangeReply, what: string): Undo => ({
  kind: "undo",
  change,
  what: excerpt(what, QUOTED_LENGTH),
});
export const undoButton = (action: Undo, label = buttons.undo()): Choice => ({ label, word: "undo", action });

/** The new note among a capture's paths, which include the notes that now link back to it. */
const noteOf = ({ layout }: VaultView, { paths }: ChangeReply, { ticket }: Task) =>
  paths.find(
    (path) => layout.kindOf(path) === "thought" && fileNameOf(path).startsWith(localDate(new Date(ticket.askedAt))),
  );

export function whereKept(view: VaultView, reply: ChangeReply, task: Task): DisplayText {
  const path = noteOf(view, reply, task);
  if (reply.state === "waiting") return messages.queued();
  if (path === undefined) return reply.message;
  return view.policy.isPrivate(path) ? messages.keptPrivately() : messages.kept({ path });
}

/** Someone else's text may not choose a topic, tag, link or run anything. */
export async function thoughtFrom({ index }: ChatDeps, view: VaultView, text: string, isForwarded: boolean) {
  const words = typedAddresses(text).comment;
  const filing = await filingFor(index, isForwarded ? asLiteral(words) : words, undefined, view.settings);
  return { text: isForwarded ? inertMarkdown(text) : text, filing, isForwarded };
}

export async function keep(deps: ChatDeps, task: Task, action: Keep): Promise<Outcome> {
  const { addresses, comment } = typedAddresses(action.text);
  // A bare link becomes an article, and is kept as a thought only if its page cannot be read.
  if (addresses.length === 1 && comment === "") {
    return { replies: [], next: [{ kind: "page", text: action.text, at: 0, unkept: action }] };
  }
  const { replies, next = [] } = await keepWords(deps, task, action);
  return { replies, next: [...next, ...addresses.map((_, at): Action => ({ kind: "page", text: action.text, at }))] };
}

async function keepWords(deps: ChatDeps, task: Task, action: Keep, remark?: DisplayText): Promise<Outcome> {
  const { text, isForwarded = false, search, mayBeMemory, earlier } = action;
  const view = deps.openView();
  await view.followPrivate();
  const reply = await deps.writes.submit(captureChange, await thoughtFrom(deps, view, text, isForwarded), task.ticket);
  const [isNew, undo] = [reply.state !== "unchanged", undoOf(reply, text)];
  const remarks = sentences(remark, isForwarded && messages.keptForwarded(), isNew && earlier && messages.keptEdit());
  const choices: Choice[] = [undoButton(undo, search ? buttons.onlyAsking() : undefined)];
  if (mayBeMemory) {
    choices.push({ label: buttons.asMemory(), action: { ...undo, then: { kind: "remember", text, typed: text } } });
  }
  if (earlier) choices.push({ label: buttons.removeEarlier(), action: earlier });
  const lines = [whereKept(view, reply, task), remarks].map((each) => sentences(each)[task.language]);
  const exclude = [noteOf(view, reply, task) ?? []].flat();
  return {
    ...say(lines.join("\n").trim(), ...(isNew ? choices : [])),
    next: search ? [{ kind: isQuestion(search) ? "ask" : "find", query: search, exclude }] : [],
  };
}

export async function keepPage(deps: ChatDeps, task: Task, { text, at, unkept }: ActionOf<"page">): Promise<Outcome> {
  const address = typedAddresses(text).addresses[at]!;
  const page = await deps.feeds.keepPage(address);
  if (!page.ok) {
    const problem = messages.pageNotKept({ cause: page.reason });
    return unkept ? keepWords(deps, task, unkept, problem) : say(problem);
  }
  const view = deps.openView();
  const reply = page.value;
  const path = reply.paths.find((each) => view.layout.kindOf(each) === "article");
  if (reply.state === "unchanged") return say(reply.message);
  const where = path === undefined || view.policy.isPrivate(path) ? undefined : messages.articleKept({ path });
  const otherwise = reply.state === "waiting" ? messages.queued() : messages.keptPrivately();
  return say(where ?? otherwise, undoButton(undoOf(reply, address.written)));
}

/** Words that cannot be a memory are kept as a thought. */
export async function remember(deps: ChatDeps, task: Task, { text, typed }: ActionOf<"remember">): Promise<Outcome> {
  const asThought: Keep = { kind: "keep", text: typed };
  try {
    validateMemory({ text });
    const reply = await deps.writes.submit(rememberChange, { text }, task.ticket);
    const undo = undoOf(reply, text);
    if (reply.state === "unchanged") return say(messages.remembered({ text }));
    const instead: Choice = { label: buttons.asThought(), action: { ...undo, then: asThought } };
    return say(messages.remembered({ text }), undoButton(undo), instead);
  } catch (error) {
    if (!(error instanceof NotewellError) || error.code === "unavailable") throw error;
    return { ...say(messages.notRemembered({ cause: error.detail })), next: [asThought] };
  }
}

export async function undo({ writes, history }: ChatDeps, task: Task, action: Undo): Promise<Outcome> {
  const { change, what, isRedo, then } = action;
  const next = then ? [then] : [];
  // A change that is still waiting has no commit to undo. After a crash, it may have been cancelled already.
  const isCancelled = (await writes.cancel(change)) || (task.tries > 1 && !(await history.find(change)));
  if (isCancelled) return { ...say(messages.undone({ what })), next };
  const reply = await writes.submit(undoChange, { target: change }, task.ticket);
  if (then) return { replies: [], next };
  if (isRedo) return say(messages.redone({ what }), undoButton(undoOf(reply, what)));
  const redo: Choice = { label: buttons.redo(), action: { ...undoOf(reply, what), isRedo: true } };
  return reply.state === "unchanged" ? say(reply.message) : say(messages.undone({ what }), redo);
}
