import { detailOf, NotewellError } from "../../core/errors.js";
import type { Release } from "../../kernel/ports/locks.js";
import { type Bot, type Bots, keyOf, type Reports } from "./bots.js";
import { Connection } from "./connection.js";
import type { ChatDeps } from "./deps.js";
import { Mailbox } from "./mailbox.js";
import { CHAT_WARNING, setupMessages } from "./setup-messages.js";
import type { Reply } from "./task.js";
import { waitingWrites, writeQuestion } from "./work/questions.js";
import { Worker } from "./worker.js";

const LOCK_WAIT_MS = 30_000;

const isSame = (a: Bot, b: Bot) => JSON.stringify(a.credentials) === JSON.stringify(b.credentials);

/** A vault's chats. It holds a lock while it is open, because the mailbox can have only one writer. */
export class Gateway {
  private readonly connections = new Map<string, Connection>();
  private readonly mailbox: Mailbox;
  private readonly worker: Worker;
  private isServing = false;

  static async open(deps: ChatDeps, bots: Bots): Promise<Gateway> {
    const release = await deps.locks.acquire("chat", LOCK_WAIT_MS);
    if (!release) throw new NotewellError("unavailable", setupMessages.busy());
    return new Gateway(deps, bots, release);
  }

  private constructor(
    private readonly deps: ChatDeps,
    private readonly bots: Bots,
    private readonly release: Release,
  ) {
    this.mailbox = new Mailbox(deps, () => queueMicrotask(() => this.wake()));
    this.worker = new Worker(deps, this.mailbox, (bot) => this.connections.get(bot)?.adapter);
  }

  /** One turn of the daemon's work: follows the settings, keeps the bots connected, and retries what waits. */
  async tend(): Promise<void> {
    await this.followSettings();
    this.isServing = true;
    this.wake();
    for (const connection of this.connections.values()) await connection.tend();
    this.announceWrites();
  }

  /** Queues a report for each chat that wants it. With no daemon, it is sent now. */
  async post(wants: (reports: Reports) => boolean, reply: Reply): Promise<void> {
    this.mailbox.update((data) => {
      for (const bot of this.bots.all()) {
        const own = bot.owner && bot.reports ? [{ ...bot.reports, chat: bot.owner.chat }] : [];
        for (const { chat } of [...own, ...bot.groups].filter(wants)) {
          this.mailbox.addReply(data, { bot: keyOf(bot), chat, language: bot.language }, reply);
        }
      }
    });
    if (this.deps.isDaemon()) return;
    await this.followSettings();
    for (const { outbox } of this.connections.values()) await outbox.sendAll();
  }

  async close(): Promise<void> {
    this.isServing = false;
    await Promise.all([...this.connections.values()].map((each) => each.close()));
    await this.worker.idle();
    await this.release();
  }

  private wake(): void {
    if (!this.isServing) return;
    const warn = (error: unknown) => this.deps.warnings.set(CHAT_WARNING, detailOf(error));
    try {
      this.worker.wake();
    } catch (error) {
      warn(error);
    }
    for (const { outbox } of this.connections.values()) outbox.sendAll().catch(warn);
  }

  private async followSettings(): Promise<void> {
    const { connections, deps, bots, mailbox } = this;
    const wanted = bots.all();
    for (const [key, connection] of connections) {
      if (wanted.some((bot) => isSame(bot, connection.bot))) continue;
      connections.delete(key);
      await connection.close();
    }
    for (const bot of wanted.filter((each) => !connections.has(keyOf(each)))) {
      const adapter = await deps.platform.openAdapter(bot.credentials);
      connections.set(keyOf(bot), new Connection(deps, bots, mailbox, adapter, bot));
    }
    // What a disconnected bot received is still kept, but its replies have nowhere to go.
    const isConnected = ({ bot }: { bot: string }) => connections.has(bot);
    if ([...mailbox.read().posts, ...mailbox.read().offers].every(isConnected)) return;
    mailbox.update((data) => {
      data.posts = data.posts.filter(isConnected);
      data.offers = data.offers.filter(isConnected);
    });
  }

  /** Tells the owner, once, of each outward write that has begun to wait. */
  private announceWrites(): void {
    const { deps, mailbox } = this;
    const held = this.bots.all().filter((bot) => bot.owner && this.connections.get(keyOf(bot))?.isHeldHere);
    if (held.length === 0) return;
    const writes = waitingWrites(deps.outside);
    const fresh = writes.filter(({ id }) => !mailbox.read().announced.includes(id));
    if (fresh.length === 0) return;
    mailbox.update((data) => {
      data.announced = writes.map(({ id }) => id);
      for (const bot of held) {
        const to = { bot: keyOf(bot), chat: bot.owner!.chat, language: bot.language };
        for (const write of fresh) mailbox.addReply(data, to, writeQuestion(deps.openView(), write, bot.language));
      }
    });
  }
}
