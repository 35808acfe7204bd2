import * as z from "zod";
import { byName, type State, type StateFile } from "../../kernel/ports/state.js";
import type { ToolsService } from "../tools/index.js";

const look = z.object({ head: z.string(), firstAt: z.number(), lastAt: z.number(), isFinal: z.boolean() });
export type Look = z.infer<typeof look>;

const saved = z.object({
  /** The subjects that were dealt with. They outlive the list of outward writes, which holds only the last weeks. */
  handled: byName(z.literal(true)),
  looks: byName(look),
});

export const labelSubject = (repository: string, number: number) => `labels of ${repository}#${number}`;
export const commentSubject = (repository: string, number: number) => `style comment on ${repository}#${number}`;

/** A write that failed is asked for again, but not at every poll. */
const RETRY_AFTER_MS = 6 * 3_600_000;

/** What the guardian has done on this device, so that what a person took away is not put back. */
export class Records {
  private readonly file: StateFile<z.infer<typeof saved>>;

  constructor(private readonly deps: { state: State; now: () => Date; outside: Pick<ToolsService, "writes"> }) {
    this.file = deps.state.open("guardian/records", saved);
  }

  /** The subjects that were marked, or whose write was sent or declined. A write's key is its subject, then a colon. */
  handled(): Set<string> {
    const ended = this.deps.outside.writes().filter(({ state }) => ["done", "unknown", "declined"].includes(state));
    this.markHandled(ended.flatMap(({ key = "" }) => /^(?:labels of|style comment on) [^:]+/.exec(key)?.[0] ?? []));
    return new Set(Object.keys(this.file.read().handled));
  }

  markHandled(subjects: string[]): void {
    const known = this.file.read().handled;
    if (subjects.every((subject) => known[subject])) return;
    this.file.update(({ handled }) => subjects.forEach((subject) => (handled[subject] = true)));
  }

  /** The keys of the writes that there is no point in asking for now. */
  asked(): Set<string> {
    const { outside, now } = this.deps;
    const mayRetry = (state: string, date: string) =>
      state === "skipped" || (state === "failed" && now().getTime() - Date.parse(date) > RETRY_AFTER_MS);
    return new Set(outside.writes().flatMap(({ key, state, date }) => (mayRetry(state, date) ? [] : (key ?? []))));
  }

  looks(): Record<string, Look | undefined> {
    return this.file.read().looks;
  }

  /** Looks from before `oldest` are dropped, since their pull requests are closed or at rest. */
  saveLook(subject: string, latest: Look, oldest: Date): void {
    this.file.update((all) => {
      const recent = Object.entries(all.looks).filter(([, { lastAt }]) => lastAt >= oldest.getTime());
      all.looks = { ...Object.fromEntries(recent), [subject]: latest };
    });
  }
}
