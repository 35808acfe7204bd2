import * as z from "zod";
import type { DisplayText } from "../../core/i18n.js";
import { DAY_MS } from "../../core/notes/dates.js";
import { savedText, strings } from "../../core/schemas.js";
import type { Adapters } from "../../kernel/kernel.js";
import { LockedQueue } from "../../kernel/locked-queue.js";
import { type OutwardWrite, outwardWrite } from "./api.js";
import { outwardMessages as messages } from "./messages.js";
import { filesOf } from "./settings.js";

/** A write's key stops it from being asked for again for this long. */
const KEPT_MS = 60 * DAY_MS;

const event = z.object({ date: z.string(), message: savedText, isFirst: z.boolean().optional() });

const entry = outwardWrite.extend({
  about: savedText.optional(),
  message: savedText,
  /** The revision of the tool that the write was meant for. */
  revision: z.string(),
  subject: z.string().optional(),
  kept: z.record(z.string(), strings).optional(),
  check: z.object({ name: z.string(), data: z.record(z.string(), z.unknown()) }).optional(),
  needsYes: z.boolean().optional(),
  /** While a standing permission is about to send it, nobody is asked. It has an end, in case of a kill. */
  queuedUntil: z.string().optional(),
  sentAt: z.string().optional(),
  /** The standing permission under which it was sent. */
  permission: z.string().optional(),
  /** Set from just before the call until its outcome is saved. The state is `unknown` meanwhile, in case of a kill. */
  isSending: z.boolean().optional(),
  /** What has happened to it and is not yet in the write queue for the run's note. */
  unrecorded: z.array(event),
});
export type Entry = z.infer<typeof entry>;
const saved = z.object({ writes: z.array(entry) });

export const isQueued = ({ state, queuedUntil }: Entry) => state === "waiting" && queuedUntil !== undefined;

export function toOutwardWrite(write: Entry): OutwardWrite {
  const { id, date, skill, note, tool, about, key, digest, message, expires } = write;
  const state = isQueued(write) ? "queued" : write.state;
  const optional = { ...(about && { about }), ...(key && { key }) };
  return { id, date, skill, note, tool, arguments: write.arguments, ...optional, digest, state, message, expires };
}

/**
 * Every outward write and its state. It lies outside the vault, so that nothing there can add a write or make one wait
 * again. It is kept like a setting, because a damaged file must be an error, and not a reason to do everything twice.
 */
export class Ledger {
  private readonly name: string;
  private readonly queue: LockedQueue;

  constructor(
    private readonly deps: Pick<Adapters, "deviceSettings" | "locks" | "now">,
    vaultKey: string,
  ) {
    this.name = filesOf(vaultKey).ledger;
    this.queue = new LockedQueue(deps.locks, "outward-ledger", { ms: 30_000, message: messages.busy() });
  }

  /** A write that is past its time reads as expired, whether or not that has been saved. */
  read(): Entry[] {
    const writes = this.deps.deviceSettings.read(this.name, saved)?.writes ?? [];
    for (const write of writes) {
      if (write.queuedUntil && new Date(write.queuedUntil) <= this.deps.now()) delete write.queuedUntil;
      if (write.state !== "waiting" || new Date(write.expires) > this.deps.now()) continue;
      Object.assign(write, { state: "expired", message: messages.expired() });
      write.unrecorded.push({ date: write.expires, message: write.message });
    }
    return writes;
  }

  update<T>(change: (writes: Entry[]) => T): Promise<T> {
    return this.queue.run(() => {
      const oldest = this.deps.now().getTime() - KEPT_MS;
      const writes = this.read().filter(({ date, unrecorded }) => Date.parse(date) > oldest || unrecorded.length > 0);
      const result = change(writes);
      this.deps.deviceSettings.write(this.name, { writes });
      return Promise.resolve(result);
    });
  }

  /** Call it within `update`. */
  setState(write: Entry, state: Entry["state"], message: DisplayText): void {
    Object.assign(write, { state, message, isSending: undefined, queuedUntil: undefined });
    write.unrecorded.push({ date: this.deps.now().toISOString(), message });
  }

  /** Changes a write's state, unless someone else has answered for it in the meantime. */
  settle(id: string, state: Entry["state"], message: DisplayText): Promise<void> {
    return this.update((writes) => {
      const write = writes.find((each) => each.id === id);
      if (write?.state === "waiting") this.setState(write, state, message);
    });
  }
}
