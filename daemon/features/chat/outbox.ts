import { sleep } from "../../kernel/sleep.js";
import { type ChatAdapter, ChatFailure } from "./adapter.js";
import { type Bots } from "./bots.js";
import type { ChatDeps } from "./deps.js";
import type { Mailbox, Post } from "./mailbox.js";
import { setupMessages } from "./setup-messages.js";
import { isOpen, splitText } from "./shown-text.js";

const SEND_MS = 60_000;
const MAX_WAIT_MS = 60_000;
/** A send that got no answer may have arrived, so it is repeated only this often. */
const MAX_UNANSWERED = 2;

/** How long to wait after this many failures in a row. */
export const backoffMs = (failures: number) => Math.min(MAX_WAIT_MS, 500 * 2 ** failures);

/** Sends one bot's saved messages in order, within the platform's limits. */
export class Outbox {
  private notBefore = 0;
  private failures = 0;
  private sending: Promise<void> | undefined;

  constructor(
    private readonly deps: Pick<ChatDeps, "warnings" | "openView" | "stopping">,
    private readonly parts: { mailbox: Mailbox; bots: Bots; adapter: ChatAdapter },
    private readonly bot: string,
    private readonly subject: string,
  ) {}

  /** It returns when nothing is left, or the platform needs a pause. */
  sendAll(): Promise<void> {
    return (this.sending ??= this.sendUntilPaused().finally(() => (this.sending = undefined)));
  }

  private async sendUntilPaused(): Promise<void> {
    const { mailbox, adapter } = this.parts;
    const { warnings, stopping } = this.deps;
    while (!stopping.aborted && performance.now() >= this.notBefore) {
      const post = mailbox.read().posts.find(({ bot }) => bot === this.bot);
      if (!post) return;
      if (!(await this.mayGo(post))) {
        this.drop(post);
        continue;
      }
      try {
        await this.sendPart(post);
        this.failures = 0;
        warnings.clearSaved(this.subject);
      } catch (error) {
        if (!(error instanceof ChatFailure)) throw error;
        if (!this.deps.stopping.aborted) this.fail(post, error);
      }
      await sleep(adapter.limits.gapMs);
    }
  }

  /** A pairing may have ended, or a folder become private, while the message waited. */
  private async mayGo({ chat, sources }: Post): Promise<boolean> {
    const [bot, view] = [this.parts.bots.find(this.bot), this.deps.openView()];
    if (sources) await view.followPrivate();
    return [bot?.owner, ...(bot?.groups ?? [])].some((each) => each?.chat === chat) && isOpen(view.policy, sources);
  }

  private async sendPart(post: Post): Promise<void> {
    const { mailbox, adapter } = this.parts;
    const [text = ""] = splitText(post.text, adapter.limits.textLength);
    const rest = post.text.slice(text.length);
    const isLast = rest.trim() === "";
    const message = {
      ...{ id: `${post.id}-${post.partsSent}`, chat: post.chat, text },
      ...(isLast && post.buttons && { buttons: post.buttons }),
      ...(post.partsSent === 0 && post.message !== undefined && { replyTo: post.message }),
    };
    const signal = AbortSignal.any([this.deps.stopping, AbortSignal.timeout(SEND_MS)]);
    // In an outage every send goes unanswered, so the repeat is saved for when the platform is back.
    if (post.unanswered) await adapter.identify(signal);
    const sentAs = text.trim() === "" ? "" : await adapter.send(message, signal);
    if (!isLast) return this.change(post, { text: rest, partsSent: post.partsSent + 1, unanswered: 0 });
    mailbox.update((data) => {
      data.posts = data.posts.filter(({ id }) => id !== post.id);
      const offer = data.offers.find(({ id }) => id === post.id);
      if (offer) offer.sentAs = sentAs;
    });
  }

  private fail(post: Post, { kind, detail: cause, retryAfterMs }: ChatFailure): void {
    const unanswered = (post.unanswered ?? 0) + Number(kind === "unknown");
    // The message that it answers may have been deleted.
    if (kind === "permanent" && post.message !== undefined) return this.change(post, { message: undefined });
    if (kind === "permanent" || unanswered >= MAX_UNANSWERED) {
      this.deps.warnings.save(this.subject, setupMessages.notSent({ cause }));
      return this.drop(post);
    }
    this.deps.warnings.save(this.subject, setupMessages.notSentYet({ cause }));
    this.notBefore = performance.now() + (retryAfterMs ?? backoffMs(++this.failures));
    this.change(post, { unanswered });
  }

  private change(post: Post, change: Partial<Post>): void {
    this.parts.mailbox.update(({ posts }) => Object.assign(posts.find(({ id }) => id === post.id) ?? {}, change));
  }

  private drop(post: Post): void {
    this.parts.mailbox.update((data) => {
      data.posts = data.posts.filter(({ id }) => id !== post.id);
      data.offers = data.offers.filter(({ id }) => id !== post.id);
    });
  }
}
