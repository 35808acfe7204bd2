import type { DisplayText } from "../i18n.js";
import type { VaultPath } from "../vault/paths.js";

/** Plain data, so that it can be cached as JSON. */
export interface Note {
  path: VaultPath;
  /** The `title` property, else the file's name. */
  title: string;
  aliases: string[];
  tags: string[];
  /** Targets as written, without heading or block. An empty one points at the note itself. */
  links: string[];
  /** YYYY-MM-DD */
  date: string;
  /** Set if the date comes from the note's properties or name, and not from its file's modification time. */
  hasOwnDate?: true;
  passages: Passage[];
  /** True for Notewell's own help notes and for gathered quotes, which can be linked but are never recalled. */
  isHelp: boolean;
  /** Set if the note is a request for a daemon to carry out, and not a thought. */
  isInboxRequest?: true;
  /** Set if the text came from a website, a model or a PDF, so that nothing is learned from it. */
  isUntrusted?: true;
  /** Set if the note's properties mark it as a draft. */
  isDraft?: true;
  /** What could not be read, if anything. The rest of the note is indexed regardless. */
  problem?: DisplayText;
}

/** What the index knows of a note without reading the disk. A note that changes gets a new object. */
export interface NoteSummary {
  readonly path: VaultPath;
  readonly date: string;
  readonly isHelp: boolean;
  readonly isInboxRequest: boolean;
  readonly isUntrusted: boolean;
}

export interface Passage {
  /** The headings above it, outermost first. */
  headings: string[];
  /** Counted from 1, both included. */
  startLine: number;
  endLine: number;
  /** Set in a PDF, and counted from 1. The lines are then those of that page's text. */
  page?: number;
  text: string;
  /** Set if only empty lines lie between it and the next passage, so that the two can be shown as one. */
  runsOn?: true;
  /** A hash of the passage's text, title and headings. It is the key of its embedding. */
  hash: number;
  /**
   * Set for the properties block and for a dated memory: the words to search, without property names or the memory's
   * origin.
   */
  values?: string;
  /** Set where the passage has a date of its own, as a memory does. */
  date?: string;
  /** Set if some of it was written after its note: the days of its paragraphs, oldest first. `date` is the last. */
  dates?: string[];
}

export type RawPassage = Omit<Passage, "hash">;
