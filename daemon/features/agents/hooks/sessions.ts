import * as z from "zod";
import { shortHash } from "../../../core/text/hash.js";
import { byName, type State, type StateFile } from "../../../kernel/ports/state.js";

const session = z.object({
  at: z.number(),
  /** Hashes of what the conversation has been given since its context was last emptied. */
  given: z.array(z.string()),
  hasPrompted: z.boolean(),
  nudgedAt: z.number().optional(),
});
export type Session = z.infer<typeof session>;

const record = z.object({
  sessions: byName(session),
  /** By project, when an agent was last asked to read its waiting conversations. */
  askedAt: byName(z.number()),
});

const MAX_SESSIONS = 40;

/** What the hooks have told each conversation on this device. It holds hashes and times, and none of the user's words. */
export class Sessions {
  private readonly file: StateFile<z.infer<typeof record>>;

  constructor(
    state: State,
    private readonly now: () => Date,
  ) {
    this.file = state.open("agents/sessions", record);
  }

  /** An event with no session is answered as the first of a conversation. */
  read(id: string | undefined): Session {
    const saved = id === undefined ? undefined : this.tryTo(() => this.file.read().sessions[shortHash(id)]);
    return saved ?? { at: 0, given: [], hasPrompted: false };
  }

  /** Nothing is written if nothing changes, which is so for most prompts. */
  update(id: string | undefined, change: (session: Session) => Partial<Session>): void {
    const before = this.read(id);
    const after = { ...before, ...change(before) };
    if (id === undefined || JSON.stringify(before) === JSON.stringify(after)) return;
    this.tryTo(() =>
      this.file.update((saved) => {
        const others = Object.entries(saved.sessions).sort(([, a], [, b]) => b.at - a.at);
        const own = { ...after, at: this.now().getTime() };
        saved.sessions = { ...Object.fromEntries(others.slice(0, MAX_SESSIONS)), [shortHash(id)]: own };
      }),
    );
  }

  askedAt(project: string): number {
    return this.tryTo(() => this.file.read().askedAt[shortHash(project)]) ?? 0;
  }

  markAsked(project: string): void {
    this.tryTo(() => this.file.update(({ askedAt }) => (askedAt[shortHash(project)] = this.now().getTime())));
  }

  /** With a full disk or no repository, it is better to say a thing twice than to say nothing. */
  private tryTo<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch {
      return undefined;
    }
  }
}
