import * as z from "zod";
import type { Storage } from "../../storage.js";
import { parsed, RECORDS, textOf } from "../history/saved.js";
import { bytesOf } from "../objects/ids.js";
import { checkoutEntry, doneMark, donePathsIn } from "../records.js";

const [FILE, DONE_FILE] = [`${RECORDS}/checking-out.json`, `${RECORDS}/checked-out`];

/** `from` is empty for a branch with no commit. */
const begun = checkoutEntry.extend({
  /** The files that are withheld for their size. */
  large: z.array(z.string()).default([]),
  /** The one withheld file that the user asked for. */
  requested: z.string().optional(),
});
export type Begun = z.infer<typeof begun>;

/** The storage cannot append, so a long list is saved less often than a short one. */
const SAVED_SHARE = 1 / 50;

/** Records a check-out that has begun to change files, and the paths that it has finished, so that it can resume. */
export class CheckoutJournal {
  /** Any later change to these is the user's, and must be kept. */
  done = new Set<string>();
  private saved = 0;

  constructor(private readonly storage: Storage) {}

  async isOpen(): Promise<boolean> {
    return (await this.storage.read(FILE)) !== undefined;
  }

  async resume(): Promise<Begun | undefined> {
    this.done = donePathsIn(textOf(await this.storage.read(DONE_FILE)));
    return parsed(await this.storage.read(FILE), begun);
  }

  async open(entry: Begun, done: string[]): Promise<void> {
    this.done = new Set(done);
    await this.flush();
    await this.storage.write(FILE, bytesOf(JSON.stringify(entry)));
  }

  async markDone(path: string): Promise<void> {
    this.done.add(path);
    if (this.done.size - this.saved > this.saved * SAVED_SHARE) await this.flush();
  }

  async flush(): Promise<void> {
    this.saved = this.done.size;
    await this.storage.write(DONE_FILE, bytesOf([...this.done].map(doneMark).join("")));
  }

  async close(): Promise<void> {
    for (const file of [FILE, DONE_FILE]) await this.storage.remove(file);
  }
}
