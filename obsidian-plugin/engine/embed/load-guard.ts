import { del, get, set, type UseStore } from "idb-keyval";
import * as z from "zod";
import { detailOf } from "../../../daemon/core/errors.js";
import type { DisplayText } from "../../../daemon/core/i18n.js";
import { savedText } from "../../../daemon/core/schemas.js";
import type { State, StateFile } from "../../../daemon/kernel/ports/state.js";
import { EmbeddingError } from "../../../daemon/portable/embed/embedding-error.js";
import { meaningMessages } from "./messages.js";

const record = z.object({ stoppedBy: savedText.optional() });

/**
 * A phone ends an app that takes too much memory, and would do so at every start. So a mark is saved before the model
 * is loaded, and search by meaning stays off if a later start finds it. The mark is in the database, whose writes can be
 * waited for. The verdict is in the vault's state, which the system does not empty.
 */
export class LoadGuard {
  private readonly verdict: StateFile<z.infer<typeof record>>;
  private readonly mark: string;

  constructor(
    state: State,
    private readonly store: UseStore,
    vault: string,
  ) {
    this.verdict = state.open("embedding", record);
    this.mark = `loading/${vault}`;
  }

  get offReason(): DisplayText | undefined {
    const cause = this.verdict.read().stoppedBy;
    return cause && meaningMessages.switchedOff({ cause });
  }

  /** The mark stays until `reset`, because the verdict may not be saved before the next crash. */
  async lookForCrash(): Promise<void> {
    if (!this.offReason && (await get(this.mark, this.store))) this.stop(meaningMessages.crashed());
  }

  async reset(): Promise<void> {
    if (!this.offReason) return;
    await del(this.mark, this.store);
    this.verdict.update((data) => delete data.stoppedBy);
  }

  /** A failure here is not tried again unasked: it would fail alike, and might cost a second download. */
  async run<T>(signal: AbortSignal, load: () => Promise<T>): Promise<T> {
    if (this.offReason) throw new EmbeddingError(this.offReason);
    await set(this.mark, true, this.store);
    try {
      return await load();
    } catch (error) {
      if (signal.aborted) throw error;
      this.stop(detailOf(error));
      throw new EmbeddingError(this.offReason!);
    } finally {
      await del(this.mark, this.store);
    }
  }

  private stop(cause: DisplayText): void {
    this.verdict.update((data) => (data.stoppedBy = cause));
  }
}
