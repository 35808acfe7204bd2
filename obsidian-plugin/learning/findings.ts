import { createNanoEvents } from "nanoevents";
import type { Output } from "../../daemon/features/api.js";
import type { Client } from "../client/client.js";
import { NoEngineError } from "../client/router.js";
import type { UnsavedNotes } from "../editor/unsaved-notes.js";

export type Finding = Output<"tidy">["findings"][number];

export interface FindingsDeps {
  client: Client;
  unsaved: UnsavedNotes;
}

const BATCH = 20;

/** What `tidy` has found. It can take seconds, so the list is kept and worked through, and seldom asked for again. */
export class Findings {
  readonly events = createNanoEvents<{ changed: () => unknown }>();
  /** How many the limit left out. */
  more = 0;
  isLoading = false;
  error: unknown;
  private all: Finding[] = [];
  /** An answered finding goes at once. It is `settled` when the answer has been committed. */
  private readonly answered = new Map<string, "sent" | "settled">();
  private limit = BATCH;
  private generation = 0;

  constructor(private readonly deps: FindingsDeps) {}

  get waiting(): Finding[] {
    return this.all.filter(({ id }) => !this.answered.has(id));
  }

  /** Looks for the first time, or again if there was no engine to ask. */
  start(): void {
    if (this.generation === 0 || this.error instanceof NoEngineError) void this.load();
  }

  async load(): Promise<void> {
    const generation = ++this.generation;
    // The reply may still hold a finding that has an answer on its way, so the limit makes room for those.
    const settled = [...this.answered.keys()].filter((id) => this.answered.get(id) === "settled");
    const limit = this.limit + this.answered.size - settled.length;
    [this.isLoading, this.error] = [true, undefined];
    this.events.emit("changed");
    try {
      const { findings, more } = await this.deps.client.call("tidy", { limit });
      if (generation !== this.generation) return;
      [this.all, this.more] = [findings, more];
      for (const id of settled) this.answered.delete(id);
    } catch (error) {
      if (generation !== this.generation) return;
      this.error = error;
    }
    this.isLoading = false;
    this.events.emit("changed");
  }

  showMore(): Promise<void> {
    this.limit = this.waiting.length + BATCH;
    return this.load();
  }

  hide({ id }: Finding): void {
    this.answered.set(id, "sent");
    if (this.waiting.length === 0 && this.more > 0 && !this.isLoading) void this.showMore();
  }

  /** Makes the fix or dismisses the finding. A failure usually means that the vault has changed, so it looks again. */
  async send({ id, paths }: Finding, isAccepted: boolean): Promise<Output<"tidy/apply">> {
    const { client, unsaved } = this.deps;
    try {
      if (isAccepted) await unsaved.save(paths);
      const reply = await client.call(isAccepted ? "tidy/apply" : "tidy/dismiss", { id });
      if (reply.state !== "waiting") this.answered.set(id, "settled");
      return reply;
    } catch (error) {
      this.answered.set(id, "settled");
      void this.load();
      throw error;
    }
  }

  /** A finding whose dismissal is undone comes back at once. After a fix, only the engine knows if it still stands. */
  undone(finding: Finding, wasAccepted: boolean): void {
    if (wasAccepted) return void this.load();
    this.answered.delete(finding.id);
    if (!this.all.some(({ id }) => id === finding.id)) this.all.unshift(finding);
    if (this.isLoading) void this.load();
    else this.events.emit("changed");
  }
}
