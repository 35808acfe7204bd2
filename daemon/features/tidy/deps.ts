import type { Finding } from "../../kernel/finding.js";
import type { HistoryWriter } from "../../kernel/ports/history.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Warnings } from "../../kernel/warnings.js";
import type { WriteQueue } from "../../kernel/writes/write-queue.js";
import type { TidyPlatform } from "./platform.js";

export interface TidyDeps {
  now: () => Date;
  history: Pick<HistoryWriter, "isOpen" | "head" | "activeUndo" | "ignored" | "pauseReason">;
  index: Pick<NoteIndex, "inspect" | "recallByWords" | "resolver" | "links">;
  writes: Pick<WriteQueue, "submit">;
  warnings: Pick<Warnings, "set" | "clear" | "has">;
  openView: () => VaultView;
  stopping: AbortSignal;
  platform: TidyPlatform;
  skills: { findings(): Promise<Finding[]> };
  library: { findings(): Promise<Finding[]> };
}
