import { detailOf, NotewellError } from "../../core/errors.js";
import { DAY_MS } from "../../core/notes/dates.js";
import { digestOf } from "../../core/skills/origin.js";
import type { Adapters, Kernel } from "../../kernel/kernel.js";
import { type OutwardWrite, outwardWrite } from "./api.js";
import type { Catalogue } from "./catalogue.js";
import { recordChange, recordsOf } from "./changes.js";
import { canonicalJson, newId } from "./exact-text.js";
import { type Entry, type Ledger, toOutwardWrite } from "./ledger.js";
import { outwardMessages as messages } from "./messages.js";
import { skillDigestOf } from "./permissions.js";
import type { Sender } from "./sender.js";
import type { WriteOrigin, WriteRequest } from "./service.js";
import { quoted, type Session } from "./session.js";

const WAITS_MS = 7 * DAY_MS;
const QUEUED_MS = 300_000;
const MAX_WAITING = 500;
const MAX_ARGUMENT_CHARACTERS = 100_000;

const STILL_COUNTS: Entry["state"][] = ["waiting", "done", "unknown", "declined"];

const isSameCall = (write: Entry, earlier: Entry) =>
  earlier.state === "waiting" && earlier.digest === write.digest && earlier.skill === write.skill;

const isSameDeed = (write: Entry, earlier: Entry) =>
  write.key !== undefined && earlier.key === write.key && STILL_COUNTS.includes(earlier.state);

export interface OutwardDeps extends Pick<Adapters, "now">, Pick<Kernel, "writes" | "openView"> {
  catalogue: Catalogue;
  ledger: Ledger;
  sender: Sender;
  openSession: () => Session;
}

/** Takes outward writes from a run's request to the owner's answer. */
export class Outward {
  constructor(private readonly deps: OutwardDeps) {}

  async submit(requests: WriteRequest[], origin: WriteOrigin): Promise<OutwardWrite[]> {
    if (requests.length === 0) return [];
    const { ledger, sender, openView, openSession } = this.deps;
    const view = openView();
    const skill = origin.asRun ?? (await view.skills().find(origin.skill));
    const skillDigest = skill ? await skillDigestOf(view, skill) : "";
    const entries = await Promise.all(requests.map((request) => this.entryFor(request, origin)));
    const { added, askedAgain } = await this.save(entries, skillDigest);
    const session = openSession();
    try {
      // A write that waits because its server was down or its limit was reached gets another chance.
      for (const id of new Set([...askedAgain, ...added])) {
        const all = ledger.read();
        if (this.named(id, all).state !== "waiting") continue;
        const permission = sender.permissionFor(this.named(id, all), skillDigest, all);
        const reason =
          "id" in permission
            ? await sender.send(id, { skillDigest }, session).then(() => undefined, detailOf)
            : permission.reason;
        if (reason) await ledger.settle(id, "waiting", messages.waitsBecause({ reason }));
      }
    } finally {
      await session.close();
      await ledger.update((all) => {
        for (const write of all) if (added.includes(write.id)) delete write.queuedUntil;
      });
    }
    await this.recordIfPossible();
    return ledger.read().flatMap((write) => (added.includes(write.id) ? toOutwardWrite(write) : []));
  }

  /** A write that has already been answered is returned as it is. */
  async approve(id: string, digest: string): Promise<OutwardWrite> {
    const write = this.named(id);
    if (digest !== write.digest || digest !== (await digestFor(write))) {
      throw new NotewellError("conflict", messages.otherDigest({ id }));
    }
    const session = this.deps.openSession();
    await this.deps.sender.send(id, "yes", session).finally(() => session.close());
    await this.recordIfPossible();
    return toOutwardWrite(this.named(id));
  }

  async decline(id: string): Promise<OutwardWrite> {
    await this.deps.ledger.settle(this.named(id).id, "declined", messages.declined());
    await this.recordIfPossible();
    return toOutwardWrite(this.named(id));
  }

  /** Hands what has happened to the write queue, which keeps it while git is busy. */
  async record(): Promise<void> {
    const { ledger, sender, writes } = this.deps;
    await sender.recover();
    const behind = ledger.read().filter(({ unrecorded }) => unrecorded.length > 0);
    for (const note of new Set(behind.map((write) => write.note))) {
      const ofNote = behind.filter((write) => write.note === note);
      await writes.submit(recordChange, { note, records: ofNote.flatMap(recordsOf) });
      await ledger.update((all) => {
        for (const write of all) {
          const handed = ofNote.find(({ id }) => id === write.id)?.unrecorded.map(canonicalJson) ?? [];
          write.unrecorded = write.unrecorded.filter((event) => !handed.includes(canonicalJson(event)));
        }
      });
    }
  }

  /** The ledger keeps what could not be recorded. The daemon tries again, and `status` says if that fails. */
  recordIfPossible(): Promise<void> {
    return this.record().catch(() => undefined);
  }

  private named(id: string, all = this.deps.ledger.read()): Entry {
    const write = all.find((each) => each.id === id);
    if (write) return write;
    throw new NotewellError("not-found", messages.noSuchWrite({ id: quoted(id) }));
  }

  private async entryFor(request: WriteRequest, { skill, note }: WriteOrigin): Promise<Entry> {
    const { catalogue, ledger } = this.deps;
    const found = catalogue.find(request.tool);
    // A tool may have changed or been turned off during the run. That write is recorded, and does not cost the others.
    const { id: tool, revision } =
      "tool" in found ? catalogue.require(request.tool, "write") : { id: request.tool, revision: "" };
    const json = JSON.stringify(request.arguments);
    if (json.length > MAX_ARGUMENT_CHARACTERS) {
      throw new NotewellError("too-large", messages.tooLarge({ tool, count: MAX_ARGUMENT_CHARACTERS }));
    }
    // The arguments are taken as they will be read back from the ledger, so that the digest is of what is sent.
    const call = { tool, arguments: outwardWrite.shape.arguments.parse(JSON.parse(json)) };
    const now = this.deps.now();
    const [date, expires] = [now.toISOString(), new Date(now.getTime() + WAITS_MS).toISOString()];
    const entry: Entry = {
      ...request,
      ...call,
      ...{ id: newId(), date, expires, skill, note, revision, digest: await digestFor(call) },
      state: "waiting",
      message: messages.waiting(),
      unrecorded: [{ date, message: messages.requested(), isFirst: true }],
    };
    if ("problem" in found) ledger.setState(entry, "skipped", messages.skipped({ reason: found.problem }));
    return entry;
  }

  private save(entries: Entry[], skillDigest: string): Promise<{ added: string[]; askedAgain: string[] }> {
    const { ledger, sender, now } = this.deps;
    return ledger.update((all) => {
      const [added, askedAgain]: [string[], string[]] = [[], []];
      for (const write of entries) {
        const same = all.find((earlier) => isSameCall(write, earlier));
        if (same && !write.needsYes) askedAgain.push(same.id);
        if (same || all.some((earlier) => isSameDeed(write, earlier))) continue;
        const waiting = all.filter(({ state }) => state === "waiting");
        if (waiting.length >= MAX_WAITING) {
          throw new NotewellError("too-large", messages.tooMany({ count: MAX_WAITING }));
        }
        for (const older of waiting.filter(({ subject }) => subject !== undefined && subject === write.subject)) {
          ledger.setState(older, "skipped", messages.replaced({ id: write.id }));
        }
        if ("id" in sender.permissionFor(write, skillDigest, all)) {
          write.queuedUntil = new Date(now().getTime() + QUEUED_MS).toISOString();
        }
        all.push(write);
        added.push(write.id);
      }
      return { added, askedAgain };
    });
  }
}

const digestFor = (write: Pick<Entry, "tool" | "arguments">) => digestOf(canonicalJson([write.tool, write.arguments]));
