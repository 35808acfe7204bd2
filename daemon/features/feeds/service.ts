import type { Result } from "../../core/errors.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { Article } from "./item.js";

/** Something that a search has found. A stranger wrote all of it. */
export interface Source {
  address: string;
  title: string;
  summary: string;
  /** Present if the search gave the text too, so that no page need be fetched. */
  article?: Article;
}

export interface KeepOptions {
  topic: string;
  /** The skill that found the sources. */
  foundBy: string;
}

/** What later features may ask of feeds. */
export interface FeedsService {
  /** The papers that have every word of the query, best first, each with its abstract. */
  searchArxiv(query: string, signal: AbortSignal): Promise<Source[]>;
  /** What the user's public feeds list now, in their publishers' words. None of it is read from the vault. */
  publicItems(signal: AbortSignal, report: RunReport): Promise<Source[]>;
  /** Gives each source's article, in order. One that the vault already holds is neither fetched nor kept again. */
  keepSources(sources: Source[], options: KeepOptions, signal: AbortSignal): Promise<Result<VaultPath>[]>;
}
