import type { VaultPath } from "../../core/vault/paths.js";
import type { Commit } from "../../kernel/ports/history.js";

/** Git's default of 50% loses a short note that was renamed and edited at once, since in a note a line is a paragraph. */
export const MOVED_SIMILARITY = 0.4;

/** A file that left its path. */
export interface Move {
  from: VaultPath;
  /** Absent if git saw a deletion. */
  to?: VaultPath;
  /** The id of its content before the move. */
  blob: string;
  /** When it was committed. Absent if it has not been yet. */
  date?: string;
  /** Set for an empty file, which git takes for a rename of any other empty file. */
  isEmpty?: boolean;
}

export interface TidyPlatform {
  /** Every rename and deletion in history, oldest first, one list for each commit. */
  committedMoves(): Promise<Move[][]>;
  uncommittedMoves(): Promise<Move[]>;
  /** What the file held before the move, if git still has that. */
  contentBefore(move: Move): Promise<Uint8Array | undefined>;
  /** The commits that made one of these kinds of change, oldest first. */
  commitsOf(actions: string[]): Promise<Commit[]>;
}
