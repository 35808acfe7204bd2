import type { Filing } from "../../core/capture/capture.js";
import type { DisplayText, Language } from "../../core/i18n.js";
import type { Catalog } from "../../core/index/catalog.js";
import type { LinkResolver } from "../../core/links/resolver.js";
import type { Note, NoteSummary } from "../../core/notes/note.js";
import type { Near } from "../../core/recall/nearest-notes.js";
import type { RecallReply, RecallRequest } from "../../core/recall/schemas.js";
import type { SourcedNote } from "../../core/recall/sourced-notes.js";
import type { Hiding } from "../../core/privacy/open-terms.js";
import type { PromptMatch } from "../../core/recall/for-prompt.js";
import type { Layout } from "../../core/vault/layout.js";
import type { VaultPath } from "../../core/vault/paths.js";

/**
 * Creates the test that decides which notes a search may return. The index calls it just before the search, so a
 * privacy policy that is read inside it is current.
 */
export type NoteFilterFactory = () => (note: NoteSummary) => boolean;

/**
 * When to use the embedding model to choose a topic. It can take seconds to load, so "when-unsure" uses it only if the
 * words decide nothing, and "in-daemon" only in a daemon, which keeps it loaded.
 */
export type MeaningUse = "never" | "when-unsure" | "in-daemon";

/**
 * How features reach the index. Every query first waits for `ready`, unless its comment says otherwise. If the
 * engine was stopped before the index had every file, `paths`, `links` and `resolver` throw.
 *
 * The index holds private notes too, and a private folder can move during any wait. Read the privacy policy after the
 * last query has returned, and apply it to the results before anything else is awaited.
 */
export interface NoteIndex {
  /** The layout under which the notes were indexed. */
  readonly layout: Layout;

  /** Resolves once the index holds every change seen so far. The first call builds or loads the index. */
  ready(): Promise<void>;
  /** Reads a file or folder again, and resolves once the index holds what was found. */
  refresh(path: VaultPath): Promise<void>;
  /** Indexes files that Notewell has just written. It does not wait behind other indexing, but the next `recall` does. */
  reindex(paths: VaultPath[]): Promise<void>;
  /** Keeps new conversations out of the index until `work` ends, because indexing them in one run is far quicker. */
  whileImporting<T>(work: () => Promise<T>): Promise<T>;

  /** Like `find`, `paths` and the searches, it gives PDFs too. Their files must never be read or edited as text. */
  note(path: VaultPath): Promise<Note | undefined>;
  /** Finds a note by its path, or by the name that a link would use. */
  find(pathOrName: string): Promise<Note | undefined>;
  /** Whether the file is still as it was when it was indexed. It does not wait for the index. */
  isUnchanged(path: VaultPath): Promise<boolean>;
  /** Why a file is missing from the index, or is only partly in it. */
  skipReason(path: VaultPath): Promise<DisplayText | undefined>;
  /** The path of every note that is searched. */
  paths(): Promise<VaultPath[]>;
  /** The notes in Notewell's own folder, or in a folder inside it. */
  ownNotes(folder?: VaultPath): Promise<NoteSummary[]>;
  /** The notes that have the tag `#remember`. */
  notesToRemember(): Promise<NoteSummary[]>;
  /** The notes whose words come from a website or a model. */
  untrustedNotes(): Promise<NoteSummary[]>;
  /** The notes whose properties give the web address that they came from. It reads a little of most notes, so it is slow. */
  sourcedNotes(): Promise<SourcedNote[]>;
  /** The notes dated on or after `day` (YYYY-MM-DD), together with those at the `also` paths. */
  notesSince(day: string, also: ReadonlySet<VaultPath>): Promise<NoteSummary[]>;
  /** The language of most of the user's own notes, or undefined if there are none. */
  language(): Promise<Language | undefined>;

  links(path: VaultPath): Promise<{ links: VaultPath[]; backlinks: VaultPath[]; unresolved: string[] }>;
  /** Resolves links to any file in the vault, including attachments and excluded notes. */
  resolver(): Promise<LinkResolver>;
  /** Runs a query on the whole catalog. Indexing waits meanwhile, so long work must be cut into several queries. */
  inspect<T>(query: (catalog: Catalog) => Promise<T> | T): Promise<T>;

  /**
   * Searches by every route. A daemon waits only briefly for the index, and the notices say what was not ready. With
   * `hiding`, it matches no word that is hidden from agents.
   */
  recall(request: RecallRequest, hiding?: Hiding): Promise<RecallReply>;
  /** Searches by keywords and links only, and reads no dates out of the query. */
  recallByWords(request: RecallRequest): Promise<RecallReply>;
  /**
   * Finds what clearly relates to an agent's prompt. The user is waiting, so a daemon gives the index and the model only
   * a moment, and a command does not use the model. Of a skill's files, only its SKILL.md is returned.
   */
  recallForPrompt(prompt: string, filter: NoteFilterFactory): Promise<PromptMatch[]>;
  /** The notes nearest to a text whose first line is its title. It waits for the model, but not for the index. */
  nearestNotes(text: string, filter: NoteFilterFactory): Promise<Near[]>;
  /** Chooses a thought's topic and the notes that it mentions. */
  fileThought(text: string, meaning: MeaningUse): Promise<Filing>;

  /** Gives the model a limited time to load, and a command time to embed new passages. It does not wait for the index. */
  warmUpModel(sample: string): Promise<void>;
  /** The unit vector of a text's first section, or undefined with no model. It does not wait for the index. */
  vectorOf(text: string): Promise<Float32Array | undefined>;
}
