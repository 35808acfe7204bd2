import { detailOf } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";
import { type ChatAdapter, ChatFailure, type Incoming, type Listener } from "./adapter.js";
import { type Bot, type Bots, isUsedCode, keyOf, platformOf } from "./bots.js";
import type { ChatDeps } from "./deps.js";
import type { Mailbox } from "./mailbox.js";
import { chatMessages } from "./messages.js";
import { backoffMs, Outbox } from "./outbox.js";
import { setupMessages } from "./setup-messages.js";

/** Trying again at once would only take the bot from the other device, or get the token blocked. */
const REFUSED_WAIT_MS = 60_000;
/** The runner is looked up in git, so not at every turn. */
const RUNNER_CHECK_MS = 15_000;

/** One bot: it listens while this device is the runner, and stores what the owner sends. */
export class Connection {
  readonly outbox: Outbox;
  private readonly key: string;
  private readonly subject: string;
  private listening: { stop: AbortController; ended: Promise<void> } | undefined;
  private runner = { isHere: false, checkedAt: -Infinity };
  private isConnected = false;
  /** Why this connection could not fetch what was missed. */
  private historyFault: DisplayText | undefined;
  private notBefore = 0;
  private failures = 0;

  constructor(
    private readonly deps: ChatDeps,
    private readonly bots: Bots,
    private readonly mailbox: Mailbox,
    readonly adapter: ChatAdapter,
    readonly bot: Bot,
  ) {
    this.key = keyOf(bot);
    this.subject = `${platformOf(bot)} bot`;
    this.outbox = new Outbox(deps, { mailbox, bots, adapter }, this.key, `${platformOf(bot)} messages`);
  }

  get isHeldHere(): boolean {
    return this.runner.isHere;
  }

  /** Connects or lets go as needed. The daemon calls it every few seconds. */
  async tend(): Promise<void> {
    const { runner, warnings, stopping } = this.deps;
    if (performance.now() - this.runner.checkedAt > RUNNER_CHECK_MS) {
      this.runner = { isHere: await runner.isThisDevice(), checkedAt: performance.now() };
    }
    if (!this.runner.isHere) {
      await this.close();
      warnings.set(this.subject, setupMessages.notRunner());
    } else if (this.isConnected) this.showConnected();
    else if (!this.listening && !stopping.aborted && performance.now() >= this.notBefore) this.listen();
  }

  async close(): Promise<void> {
    this.listening?.stop.abort();
    await this.listening?.ended;
    this.deps.warnings.clear(this.subject);
  }

  private listen(): void {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, this.deps.stopping]);
    this.historyFault = undefined;
    const listener: Listener = {
      store: (incoming) => Promise.resolve(incoming).then((each) => this.store(each)),
      chats: () => {
        const owner = this.bots.find(this.key)?.owner;
        return owner ? [{ chat: owner.chat, since: Math.max(owner.since, this.mailbox.completeUntil(this.key)) }] : [];
      },
      warn: (detail) => {
        this.historyFault = detail;
        this.mailbox.openGap(this.key);
      },
      connected: () => {
        if (!this.historyFault) this.mailbox.closeGap(this.key);
        [this.isConnected, this.failures] = [true, 0];
        this.showConnected();
      },
    };
    const ended = this.adapter
      .listen(listener, signal)
      .catch((error: unknown) => (signal.aborted ? undefined : this.fail(error)))
      .finally(() => ([this.listening, this.isConnected] = [undefined, false]));
    this.listening = { stop, ended };
  }

  private showConnected(): void {
    const { warnings } = this.deps;
    if (this.historyFault) warnings.set(this.subject, this.historyFault);
    else if (this.bots.find(this.key)?.owner) warnings.clear(this.subject);
    else warnings.set(this.subject, setupMessages.waitingForCode({ platform: platformOf(this.bot) }));
  }

  private fail(error: unknown): void {
    const failure = error instanceof ChatFailure ? error : undefined;
    const isRefused = failure?.kind === "taken" || failure?.kind === "unauthorised";
    const waitMs = failure?.retryAfterMs ?? (isRefused ? REFUSED_WAIT_MS : backoffMs(this.failures++));
    this.notBefore = performance.now() + waitMs;
    this.deps.warnings.set(this.subject, setupMessages.notConnected({ cause: failure?.detail ?? detailOf(error) }));
  }

  /** Anything that is not the owner's, or a valid pairing code, is dropped without a trace. */
  private store(incoming: Incoming): void {
    const { bots, mailbox } = this;
    const bot = bots.find(this.key);
    if (!bot) return;
    const paired = bots.pairedBy(bot, incoming);
    if (paired) {
      // The message is marked as seen first, or after a crash it would come again and be kept as a thought.
      const lines = incoming.isGroup ? [chatMessages.groupPaired()] : [chatMessages.paired(), chatMessages.help()];
      mailbox.receive(paired, incoming, (language) => ({ text: lines.map((line) => line[language]).join("\n\n") }));
      return bots.save(platformOf(bot), paired);
    }
    const { owner } = bot;
    if (incoming.isGroup || incoming.chat !== owner?.chat || incoming.sender !== owner.sender) return;
    // Someone who gets no answer, because Notewell is not running yet, sends the code again.
    if (isUsedCode(bot, incoming.text)) {
      mailbox.receive(bot, incoming, () => ({ text: chatMessages.paired() }));
    } else mailbox.receive(bot, incoming);
  }
}
