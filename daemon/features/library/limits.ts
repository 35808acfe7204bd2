import { MEGABYTE } from "../../core/limits.js";

export const SOURCE_LIMITS = {
  skillBytes: 10 * MEGABYTE,
  skillFiles: 1000,
  /** All the skills of one `skill add` together. */
  addedBytes: 50 * MEGABYTE,
  skills: 500,
  /** The files and folders that are looked through for skills. */
  entries: 50_000,
  depth: 6,
  downloadBytes: 200 * MEGABYTE,
};
