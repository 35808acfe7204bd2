import * as z from "zod";
import type { DisplayText } from "../core/i18n.js";
import { DAY_MS } from "../core/notes/dates.js";
import { savedText, type FileAndReason } from "../core/schemas.js";
import { byName, type State, type StateFile } from "./ports/state.js";

/** The subject of the warning that commits are failing. While it stands, other parts need not say the same. */
export const GIT_WARNING = ".git";

/** Long enough for someone who looks once a week, and for a weekly schedule to have had its next turn. */
const MAX_AGE_MS = 14 * DAY_MS;

const saved = z.object({ warnings: byName(z.object({ reason: savedText, at: z.number() })) });

/** What is wrong with the daemon's own work, by subject. `status` lists these. */
export class Warnings {
  private readonly current = new Map<string, DisplayText>();
  private readonly sources: (() => FileAndReason[])[] = [];
  private readonly file: StateFile<z.infer<typeof saved>>;

  constructor(
    state: State,
    private readonly now: () => Date,
  ) {
    this.file = state.open("triggers/warnings", saved);
  }

  all(): FileAndReason[] {
    const current = [...this.current].map(([path, reason]) => ({ path, reason }));
    return [...current, ...this.sources.flatMap((source) => source())];
  }

  /** For warnings that follow from saved state, which are worked out each time that they are listed. */
  addSource(source: () => FileAndReason[]): void {
    this.sources.push(source);
  }

  has(subject: string): boolean {
    return this.current.has(subject);
  }

  /** For a failure that the next attempt will find again, so it need not outlive the process. */
  set(subject: string, reason: DisplayText): void {
    this.current.set(subject, reason);
  }

  clear(subject: string): void {
    this.current.delete(subject);
  }

  /** For a failure that nobody was there to see. It is still shown after a restart. */
  save(subject: string, reason: DisplayText): void {
    this.file.update(({ warnings }) => (warnings[subject] = { reason, at: this.now().getTime() }));
    this.set(subject, reason);
  }

  saved(subject: string): DisplayText | undefined {
    return this.file.read().warnings[subject]?.reason;
  }

  clearSaved(subject: string): void {
    if (this.saved(subject)) this.file.update(({ warnings }) => delete warnings[subject]);
    this.clear(subject);
  }

  /** Loads what an earlier daemon or a command saved, and drops what is old. */
  restore(): void {
    for (const [subject, { reason, at }] of Object.entries(this.file.read().warnings)) {
      if (this.now().getTime() - at > MAX_AGE_MS) this.clearSaved(subject);
      else this.set(subject, reason);
    }
  }
}
