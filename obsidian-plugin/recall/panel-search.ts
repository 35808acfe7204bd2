import { createNanoEvents } from "nanoevents";
import { LIMITS } from "../../daemon/core/limits.js";
import { excerpt } from "../../daemon/core/text/script.js";
import type { Client } from "../client/client.js";
import type { Preferences } from "../platform/preferences.js";
import type { Dismissals } from "./dismissals.js";
import type { FilterBar } from "./filter-bar.js";
import { carryOver, type Found, foundIn, type Group, lacksSome, pointsIn } from "./found.js";
import { requestFor, type Subject } from "./subject.js";

export interface PanelSearchDeps {
  client: Pick<Client, "call">;
  preferences: Preferences;
  dismissals: Dismissals;
}

interface SearchEvents {
  /** A search that the user waits for has begun or ended. */
  loading: (isLoading: boolean) => unknown;
  found: (found: Found) => unknown;
  failed: (error: unknown) => unknown;
}

/** A few extra results are fetched, so that a dismissed one is replaced at once. */
const SPARE = 5;
/** A draft's points are not known before the first reply, so that request allows for about ten. */
const FOR_A_DRAFT = 30;
const FOR_A_POINT = 4;

/** A dismissal applies to one draft, or to one search if there is no draft. */
export const ownerOf = ({ file, text }: Subject) => file?.path ?? `/${excerpt(text, 100)}`;

/** Keeps what the panel shows up to date. Only the reply to the latest request ever counts. */
export class PanelSearch {
  readonly events = createNanoEvents<SearchEvents>();
  subject: Subject | undefined;
  found: Found | undefined;
  private pending: "plain" | "deep" | undefined;
  private limit = 0;
  private generation = 0;

  constructor(
    private readonly deps: PanelSearchDeps,
    private readonly filters: Pick<FilterBar, "values">,
  ) {}

  get isBusy(): boolean {
    return this.pending !== undefined;
  }

  ask(subject: Subject): Promise<void> {
    const isWriting = subject.type === "note" || subject.type === "selection";
    this.limit = Math.max(this.deps.preferences.values.results + SPARE, isWriting ? FOR_A_DRAFT : 0);
    this.subject = subject;
    return this.refresh();
  }

  /** Searches again. `mayKeep` chooses the groups that stay as they are. */
  async refresh(mayKeep?: (group: Group) => boolean): Promise<void> {
    const { subject } = this;
    // The user has paid for a deep search, so only their own next search takes its place.
    if (!subject || (mayKeep && this.pending === "deep")) return;
    const before = this.pending ? undefined : this.found;
    const merge = (next: Found) => (before && mayKeep ? carryOver(before, next, mayKeep) : next);
    await this.run(subject, "plain", merge).catch((error: unknown) => {
      this.found = undefined;
      this.events.emit("failed", error);
    });
    if (this.found && !this.isBusy && lacksSome(this.found)) {
      await this.widen(FOR_A_POINT * pointsIn(this.found).length);
    }
  }

  /** Asks for more results, and adds them below those that were found. */
  async widen(limit = 2 * this.limit): Promise<void> {
    if (!this.found?.isCutShort || this.limit >= Math.min(limit, LIMITS.results)) return;
    this.limit = limit;
    await this.refresh(() => true);
  }

  /** Searches for a later text of the same draft, unnoticed. The reply is dropped if `isWanted` has turned false. */
  async revise(subject: Subject, isWanted: () => boolean): Promise<void> {
    const { found, generation } = this;
    if (!found || this.isBusy) return;
    this.limit = Math.max(this.limit, FOR_A_POINT * pointsIn(found).length);
    const next = await this.fetch(subject, false).catch(() => undefined);
    if (!next || generation !== this.generation || found !== this.found || !isWanted()) return;
    this.subject = subject;
    this.events.emit("found", (this.found = carryOver(found, next, () => true)));
  }

  /** Has the user's model judge the passages. If that fails, this throws and the earlier results stay. */
  deepen(subject: Subject): Promise<void> {
    return this.run(subject, "deep", (found) => found);
  }

  private async run(subject: Subject, kind: "plain" | "deep", merge: (next: Found) => Found): Promise<void> {
    const generation = ++this.generation;
    const isLatest = () => generation === this.generation;
    this.pending = kind;
    this.events.emit("loading", true);
    try {
      const next = await this.fetch(subject, kind === "deep");
      if (!isLatest()) return;
      this.subject = subject;
      this.events.emit("found", (this.found = merge(next)));
    } catch (error) {
      if (isLatest()) throw error;
    } finally {
      if (isLatest()) {
        this.pending = undefined;
        this.events.emit("loading", false);
      }
    }
  }

  private async fetch(subject: Subject, deep: boolean): Promise<Found> {
    const { client, dismissals } = this.deps;
    const limit = Math.min(LIMITS.results, this.limit + dismissals.count(ownerOf(subject)));
    const request = requestFor(subject, { ...this.filters.values, limit, ...(deep && { deep }) });
    return foundIn(subject, await client.call("recall", request), limit);
  }
}
