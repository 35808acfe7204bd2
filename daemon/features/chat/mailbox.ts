import * as z from "zod";
import { type Language, render } from "../../core/i18n.js";
import { DAY_MS } from "../../core/notes/dates.js";
import { hasCjk } from "../../core/text/script.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { byName, type StateFile } from "../../kernel/ports/state.js";
import { newChangeId } from "../../kernel/writes/pending-changes.js";
import type { Incoming, Outgoing } from "./adapter.js";
import { type Bot, keyOf } from "./bots.js";
import type { ChatDeps } from "./deps.js";
import { chatMessages } from "./messages.js";
import { masked, withoutComments } from "./shown-text.js";
import type { Action, Address, Choice, Outcome, Reply, Task } from "./task.js";

/** A message in the outbox. `text` is what is left to send. */
export interface Post extends Address, Pick<Outgoing, "id" | "text" | "buttons"> {
  sources?: VaultPath[] | undefined;
  partsSent: number;
  /** How many sends got no answer. */
  unanswered?: number;
}

/** The buttons of one reply. */
export interface Offer extends Address {
  /** The id of its post. */
  id: string;
  /** Set for a yes-or-no question. */
  number?: number;
  /** A choice that was made is null. */
  choices: (Omit<Choice, "label"> | null)[];
  /** The platform's id of the reply's last part, once all of it has arrived. */
  sentAs?: string;
}

/** Ids are kept this far back from the latest message, which is where fetching missed ones begins. */
const SEEN_MS = 14 * DAY_MS;
/** An earlier date is a fault, and git would refuse some. */
const EARLIEST_DATE = Date.UTC(2000, 0);
const MAX_OFFERS = 300;

/** Entries are not checked one by one, because one that failed would empty the whole record. */
const listOf = <T>() => z.array(z.custom<T>()).default([]);
const mail = z.object({
  seen: byName(z.number()),
  /** The date of each bot's latest message. */
  latest: byName(z.number()),
  /** For a bot whose missed messages could not be fetched, the date after which some may be missing. */
  gaps: byName(z.number()),
  tasks: listOf<Task>(),
  posts: listOf<Post>(),
  offers: listOf<Offer>(),
  questions: z.int().default(0),
  /** The waiting outward writes that the owner was told of. */
  announced: listOf<string>(),
});
export type Mail = z.infer<typeof mail>;

function languageOf(bot: Bot, { text, language, isForwarded }: Incoming): Language {
  if (hasCjk(text) && !isForwarded) return "zh";
  return language === undefined ? bot.language : /^zh/i.test(language) ? "zh" : "en";
}

/**
 * What has arrived, and what is to be sent. It is one record, so that finishing a task, queueing its replies and
 * starting what follows from it happen together or not at all.
 */
export class Mailbox {
  private readonly file: StateFile<Mail>;

  constructor(
    private readonly deps: Pick<ChatDeps, "state" | "now" | "openView">,
    private readonly onChange: () => void,
  ) {
    this.file = deps.state.open("chat/mailbox", mail);
  }

  read(): Mail {
    return this.file.read();
  }

  update(change: (data: Mail) => void): void {
    this.file.update(change);
    this.onChange();
  }

  /** Where fetching missed messages begins. It never reaches past the saved ids, or some would be handled twice. */
  completeUntil(bot: string): number {
    const { latest, gaps } = this.read();
    const last = latest[bot] ?? 0;
    return Math.max(gaps[bot] ?? last, last - SEEN_MS + DAY_MS);
  }

  openGap(bot: string): void {
    this.update(({ gaps, latest }) => (gaps[bot] ??= latest[bot] ?? 0));
  }

  closeGap(bot: string): void {
    if (bot in this.read().gaps) this.update(({ gaps }) => delete gaps[bot]);
  }

  /** Saves a message once, however often it is delivered. With a `reply`, it is answered and not kept. */
  receive(bot: Bot, incoming: Incoming, reply?: (language: Language) => Reply): void {
    const [key, now] = [keyOf(bot), this.deps.now().getTime()];
    const id = `${key} ${incoming.id}`;
    if (id in this.read().seen) return;
    const date = incoming.date > EARLIEST_DATE ? Math.min(incoming.date, now) : now;
    const to = { bot: key, chat: incoming.chat, message: incoming.message, language: languageOf(bot, incoming) };
    this.update((data) => {
      const oldest = (data.latest[key] ?? 0) - SEEN_MS;
      data.seen = Object.fromEntries(
        Object.entries(data.seen).filter(([each, at]) => at > oldest || !each.startsWith(key)),
      );
      data.seen[id] = now;
      const isLate = key in data.gaps && date < (data.latest[key] ?? 0);
      // A press or an edit is not fetched again, so it must not move the place from which missed messages are.
      if (!incoming.isGroup && incoming.button === undefined && !incoming.isEdit) {
        data.latest[key] = Math.max(data.latest[key] ?? 0, date);
      }
      if (reply) this.addReply(data, to, reply(to.language));
      else data.tasks.push(newTask(to, { kind: "read", incoming: { ...incoming, isLate } }, date));
    });
  }

  /** What follows from a task takes its place in the line, so that messages are handled in the order of sending. */
  finish(task: Task, { replies, next = [] }: Outcome, also?: (data: Mail) => void): void {
    this.update((data) => {
      const at = data.tasks.findIndex(({ ticket }) => ticket.id === task.ticket.id);
      if (at === -1) return;
      data.tasks.splice(at, 1, ...next.map((action) => newTask(task, action, task.ticket.askedAt)));
      for (const reply of replies) this.addReply(data, task, reply);
      also?.(data);
    });
  }

  changeTask({ ticket }: Task, change: Partial<Task>, reply?: Reply): void {
    this.update((data) => {
      const task = data.tasks.find((each) => each.ticket.id === ticket.id);
      if (task) Object.assign(task, change);
      if (task && reply) this.addReply(data, task, reply);
    });
  }

  /** Every outgoing text passes through here, whole, before it is cut into messages. */
  addReply(data: Mail, address: Address, { text, choices = [], sources, isExact }: Reply): void {
    const { bot, chat, language, message } = address;
    const to = { bot, chat, language, message, id: newChangeId() };
    const worded = render(text, language);
    const shown = masked(this.deps.openView(), isExact ? worded : withoutComments(worded));
    const number = choices.some(({ word }) => word === "yes") ? ++data.questions : undefined;
    const buttons = choices.map(({ label }, at) => ({ label: render(label, language), data: `${to.id}:${at}` }));
    const whole = number ? `${shown}\n\n${chatMessages.howToAnswer({ number })[language]}` : shown;
    if (whole.trim() === "") return;
    data.posts.push({ ...to, text: whole, sources, partsSent: 0, ...(buttons.length > 0 && { buttons }) });
    if (choices.length === 0) return;
    const saved = choices.map(({ word, action }) => ({ ...(word && { word }), action }));
    data.offers = [...data.offers.slice(1 - MAX_OFFERS), { ...to, ...(number && { number }), choices: saved }];
  }
}

function newTask({ bot, chat, language, message }: Address, action: Action, askedAt: number): Task {
  return { bot, chat, language, message, action, ticket: { id: newChangeId(), askedAt }, tries: 0 };
}
