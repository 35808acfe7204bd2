import { NotewellError } from "../../../core/errors.js";
import { requireNoKey } from "../../../core/safety/typed-keys.js";
import type { Incoming } from "../adapter.js";
import type { ChatDeps } from "../deps.js";
import type { Mail, Mailbox, Offer } from "../mailbox.js";
import { chatMessages as messages } from "../messages.js";
import { readMessage, type TypedChoice } from "../read-message.js";
import { type Action, holdsWords, type Outcome, say, type Task } from "../task.js";
import { openSkills } from "./skills.js";

const then = (action: Action): Outcome => ({ replies: [], next: [action] });

export function holdsKey(text: string): boolean {
  try {
    requireNoKey(text);
    return false;
  } catch (error) {
    if (error instanceof NotewellError) return true;
    throw error;
  }
}

/** Turns a stored message into the action that it asks for. */
export async function readIncoming(deps: ChatDeps, mailbox: Mailbox, task: Task, incoming: Incoming): Promise<void> {
  const { files, button, isForwarded = false, isEdit, isLate, unsupported } = incoming;
  // A note could not hold these unaltered.
  const text = incoming.text.replace(/[\0\p{Cs}]/gu, "\ufffd");
  const offers = mailbox.read().offers.filter(({ bot, chat }) => bot === task.bot && chat === task.chat);
  const finish = (outcome: Outcome) => mailbox.finish(task, outcome);
  const keep = { kind: "keep", text, isForwarded } as const;

  if (button !== undefined) {
    const [id, at] = button.split(":");
    const offer = offers.find((each) => each.id === id);
    // A press has no words to show its language.
    return choose(mailbox, { ...task, language: offer?.language ?? task.language }, offer, Number(at));
  }
  if (holdsKey(text)) return finish(say(messages.holdsKey()));
  if (files.length > 0 && !isEdit) return finish(then({ kind: "files", files, text, isForwarded }));
  if (unsupported !== undefined || text.trim() === "") {
    const refusal = say(messages.unsupported({ kind: unsupported ?? "?" }));
    return finish({ ...refusal, next: text.trim() === "" ? [] : [keep] });
  }
  if (isForwarded) return finish(then(keep));

  const reading = readMessage(text, await openSkills(deps.openView()).then((all) => all.map(({ name }) => name)));
  // An edit never runs a command again, or answers a question that came later.
  if (isEdit && reading.kind !== "find" && reading.kind !== "ask") {
    const kept = offers.findLast((each) => each.message === incoming.message && indexOf(each, "undo") !== -1);
    const earlier = kept?.choices[indexOf(kept, "undo")]?.action;
    return finish(then({ ...keep, ...(earlier?.kind === "undo" && files.length === 0 && { earlier }) }));
  }
  if (reading.kind !== "choose") return finish(then(reading));
  // A late "undo" would take back something that was sent after it.
  if (isLate) return finish(say(messages.tooLate({ text })));

  const { word } = reading;
  const { tasks } = mailbox.read();
  const before = tasks.slice(
    0,
    tasks.findIndex(({ ticket }) => ticket.id === task.ticket.id),
  );
  // The last thing kept is then an older message, which the owner does not mean.
  if (word === "undo" && incoming.replyTo === undefined && before.some(holdsWords)) {
    return finish(say(messages.notKeptYet()));
  }
  const offer = offerMeant(offers, reading, incoming.replyTo);
  if (offer?.sentAs === undefined && offer && word === "yes") return finish(say(messages.notShownYet()));
  if (offer) return choose(mailbox, task, offer, indexOf(offer, word));
  const open = offers.findLast((each) => indexOf(each, "yes") !== -1)?.number;
  if (word === "undo" && reading.number === undefined) return finish(say(messages.nothingToUndo()));
  if (open === undefined || word === "keep" || word === "undo") return finish(then(keep));
  const hint = say(messages.whichOne({ number: open }));
  finish(reading.number === undefined ? hint : { ...hint, next: [keep] });
}

const indexOf = ({ choices }: Offer, word: string) => choices.findIndex((each) => each?.word === word);

/** A bare yes never counts, because another question may have arrived while it was typed. */
function offerMeant(offers: Offer[], { word, number }: TypedChoice, replyTo: string | undefined): Offer | undefined {
  const isAnswer = word === "yes" || word === "no";
  if (number !== undefined) return isAnswer ? offers.find((each) => each.number === number) : undefined;
  if (replyTo !== undefined) return offers.findLast(({ sentAs, message }) => [sentAs, message].includes(replyTo));
  return isAnswer ? undefined : offers.findLast((each) => indexOf(each, word) !== -1);
}

/** A choice is used up in the same step that starts its action, so a second tap does nothing. */
function choose(mailbox: Mailbox, task: Task, offer: Offer | undefined, at: number): void {
  const choice = offer?.choices[at];
  if (!offer || !choice) return mailbox.finish(task, say(messages.usedButton()));
  const useUp = ({ offers }: Mail) => {
    const saved = offers.find(({ id }) => id === offer.id);
    if (saved) saved.choices = saved.choices.map((each, other) => (other === at || offer.number ? null : each));
  };
  mailbox.finish(task, then(choice.action), useUp);
}
