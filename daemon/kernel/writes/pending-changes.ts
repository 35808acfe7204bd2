import type { DisplayText } from "../../core/i18n.js";
import type { Journal, JournalEntry } from "../ports/journal.js";
import type { ChangeType } from "./change-type.js";
import { writeMessages } from "./messages.js";

/** No look-alike characters, and no hex digit first, so that an id is never taken for a number or a commit hash. */
const ID_CHARACTERS = { first: "ghjkpqrstvwxyz", later: "0123456789abcdefghjkmnpqrstvwxyz" };

export function newChangeId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(10)), (random, at) => {
    const choices = at === 0 ? ID_CHARACTERS.first : ID_CHARACTERS.later;
    return choices[random % choices.length];
  }).join("");
}

/** A change's id and time, for a caller that saves them first and may have to ask again after a crash. */
export type Ticket = Pick<JournalEntry, "id" | "askedAt">;

/** A request whose change type is known, with its input checked. */
export interface KnownRequest {
  type: ChangeType;
  input: object;
}

export interface PendingChange extends JournalEntry {
  /** Absent if no feature of this build can read the request. It then stays queued. */
  known: KnownRequest | undefined;
  summary: DisplayText;
}

/** The journal's entries, read with the change types that the features have registered. */
export class PendingChanges {
  private readonly types = new Map<string, ChangeType>();

  constructor(
    private readonly journal: Journal,
    private readonly now: () => Date,
  ) {}

  register(types: ChangeType[]): void {
    for (const type of types) this.types.set(type.action, type);
  }

  async all(): Promise<PendingChange[]> {
    return (await this.journal.unfinished()).map((entry) => {
      const { action, ...saved } = entry.request;
      const type = this.types.get(action);
      const input = type?.input.safeParse(saved).data;
      if (type && input) return { ...entry, known: { type, input }, summary: type.describe(input) };
      const problem = writeMessages.unreadable({ id: entry.id });
      return { ...entry, known: undefined, summary: action, problem };
    });
  }

  async find(id: string): Promise<PendingChange | undefined> {
    return (await this.all()).find((change) => change.id === id);
  }

  /** Saves a request before anything else is done with it, and returns its id. */
  async add<Input extends object>(
    { action, input: schema }: ChangeType<Input>,
    input: Input,
    ticket?: Ticket,
  ): Promise<string> {
    if (!this.types.has(action)) throw new Error(`No feature lists the change "${action}" in its \`changes\`.`);
    // A request that could not be read back would wait for ever.
    schema.parse(input);
    const place = ((await this.journal.unfinished()).at(-1)?.place ?? 0) + 1;
    const { id, askedAt } = ticket ?? { id: newChangeId(), askedAt: this.now().getTime() };
    await this.journal.save({ id, askedAt, place, request: { action, ...input } });
    return id;
  }
}
