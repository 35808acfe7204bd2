import { detailOf } from "../../core/errors.js";
import { type DisplayText, sentences } from "../../core/i18n.js";
import { localDate } from "../../core/notes/dates.js";
import type { Adapters } from "../../kernel/kernel.js";
import { LockedQueue } from "../../kernel/locked-queue.js";
import type { Catalogue } from "./catalogue.js";
import type { Entry, Ledger } from "./ledger.js";
import { outwardMessages as messages } from "./messages.js";
import { covers } from "./permissions.js";
import type { WriteCheck } from "./service.js";
import { quoted, type Session } from "./session.js";

const LOCK = "outward-send";
const LOCK_WAIT_MS = 300_000;

/** The owner's yes, or else the digest of the skill whose standing permissions may cover the write. */
type Authority = "yes" | { skillDigest: string };

/** Makes outward writes, one at a time across processes, and each at most once. */
export class Sender {
  readonly checks = new Map<string, WriteCheck>();
  private readonly queue: LockedQueue;

  constructor(
    private readonly deps: Pick<Adapters, "locks" | "now">,
    private readonly catalogue: Catalogue,
    private readonly ledger: Ledger,
  ) {
    this.queue = new LockedQueue(deps.locks, LOCK, { ms: LOCK_WAIT_MS, message: messages.busy() });
  }

  /** If it throws before the call is made, as when the server will not start, the write is still waiting. */
  send(id: string, authority: Authority, session: Session): Promise<void> {
    return this.queue.run(async () => {
      const write = this.ledger.read().find((each) => each.id === id);
      if (write?.state !== "waiting") return;
      const { tool, connection } = await session.reach(write.tool, "write");
      const obstacle = tool.revision === write.revision ? await this.check(write, session) : messages.otherTool();
      if (obstacle) return this.ledger.settle(id, "skipped", messages.skipped({ reason: obstacle }));
      // The check has used the connection, which may have failed or brought a new definition.
      await session.reach(write.tool, "write");
      if (!(await this.claim(id, authority))) return;

      const [state, message] = await connection.call(tool.name, write.arguments).then(
        ({ text, isError }) =>
          isError
            ? (["failed", messages.failed({ text: quoted(text) })] as const)
            : (["done", authority === "yes" ? messages.doneAfterYes() : messages.doneByPermission()] as const),
        (error: unknown) => ["unknown", sentences(detailOf(error), messages.unknown())] as const,
      );
      await this.ledger.update((writes) =>
        this.ledger.setState(
          writes.find((each) => each.id === id)!,
          state,
          message,
        ),
      );
    });
  }

  /** The permission that covers a write, or the reason why one that would cover it does not hold. */
  permissionFor(write: Entry, skillDigest: string, all: Entry[]): { id: string } | { reason?: DisplayText } {
    const matching = this.catalogue.settings
      .read()
      .permissions.filter((grant) => grant.tool === write.tool && grant.skill === write.skill && covers(grant, write));
    if (write.needsYes || matching.length === 0) return {};
    const valid = matching.filter((grant) => grant.skillDigest === skillDigest && grant.revision === write.revision);
    if (valid.length === 0) return { reason: messages.permissionPaused({ id: matching[0]!.id }) };
    const today = localDate(this.deps.now());
    const sentToday = all.filter(({ sentAt }) => sentAt && localDate(new Date(sentAt)) === today);
    const open = valid.find(
      ({ id, dailyLimit }) => sentToday.filter((each) => each.permission === id).length < dailyLimit,
    );
    return open ? { id: open.id } : { reason: messages.overLimit({ count: valid[0]!.dailyLimit }) };
  }

  /** Closes the writes of a process that was killed while it waited for an answer. */
  async recover(): Promise<void> {
    if (!this.ledger.read().some(({ isSending }) => isSending)) return;
    const release = await this.deps.locks.acquire(LOCK, 0);
    if (!release) return;
    await this.ledger
      .update((writes) => {
        for (const write of writes) if (write.isSending) this.ledger.setState(write, "unknown", messages.unknown());
      })
      .finally(release);
  }

  drained(): Promise<void> {
    return this.queue.drained();
  }

  private async check(write: Entry, session: Session): Promise<DisplayText | undefined> {
    if (!write.check) return undefined;
    const check = this.checks.get(write.check.name);
    return check ? check(session, write) : messages.noCheck();
  }

  /** Saves that the write is being sent. A no, an expiry or a revoked permission counts up to this moment. */
  private claim(id: string, authority: Authority): Promise<boolean> {
    return this.ledger.update((writes) => {
      const write = writes.find((each) => each.id === id);
      if (write?.state !== "waiting") return false;
      if (authority !== "yes") {
        const permission = this.permissionFor(write, authority.skillDigest, writes);
        if (!("id" in permission)) return false;
        write.permission = permission.id;
      }
      const sentAt = this.deps.now().toISOString();
      Object.assign(write, { state: "unknown", message: messages.sending(), isSending: true, sentAt });
      return true;
    });
  }
}
