import { createNanoEvents } from "nanoevents";
import type { DisplayText } from "../../core/i18n.js";
import type { Catalog } from "../../core/index/catalog.js";
import type { IndexedNote } from "../../core/index/indexed-note.js";
import { LIMITS } from "../../core/limits.js";
import type { NoteSummary } from "../../core/notes/note.js";
import { type Hiding, withOpenTerms } from "../../core/privacy/open-terms.js";
import type { EmbeddedQuery } from "../../core/recall/by-meaning.js";
import { keywordCandidates } from "../../core/recall/candidates.js";
import { fileThought } from "../../core/recall/filing.js";
import { filtersOf } from "../../core/recall/filters.js";
import { recallForPrompt } from "../../core/recall/for-prompt.js";
import { recallMessages } from "../../core/recall/messages.js";
import { nearestNotes } from "../../core/recall/nearest-notes.js";
import { sectionsOf } from "../../core/recall/query.js";
import { recall } from "../../core/recall/recall.js";
import { recallNotes } from "../../core/recall/recall-notes.js";
import { textsToEmbed, understand } from "../../core/recall/request/search.js";
import { noticesFor } from "../../core/recall/results.js";
import type { RecallReply, RecallRequest } from "../../core/recall/schemas.js";
import { sourcedNotes } from "../../core/recall/sourced-notes.js";
import { isWithin, toVaultPath, type VaultPath } from "../../core/vault/paths.js";
import type { MeaningUse, NoteFilterFactory, NoteIndex } from "../ports/note-index.js";
import { stoppingError } from "../stopping.js";
import { within } from "../within.js";
import type { EmbeddingIndexer } from "./embedding-indexer.js";
import type { Indexer } from "./indexer.js";
import { indexMessages } from "./messages.js";

const WAIT_MS = {
  /** A forgotten memory must not come back, so recall waits long for Notewell's own changes. */
  ownChanges: 10_000,
  /** An ordinary save is indexed well within this time, and a huge note must not hold up recall. */
  edits: 50,
  firstNotes: 2000,
  model: 20_000,
  /** A daemon reads a long history once, in the background. Queries wait only while that work is this young. */
  dates: 3000,
  /** With no daemon to do it later, a command embeds new passages itself for this long. */
  catchUp: 10_000,
};
/** The user is waiting for their agent, so whatever is not ready by then is left out of this prompt. */
const UNASKED_WAIT_MS = { index: 500, dates: 200, model: 100 };

/** Answers queries from the catalog, and decides how long each waits for the indexer and the model. */
export class VaultIndex implements NoteIndex {
  readonly events = createNanoEvents<{ recall: () => void }>();
  private firstIndex: Promise<void> | undefined;
  private ownChanges: Promise<unknown> | undefined;

  constructor(
    private readonly indexer: Indexer,
    private readonly embeddings: EmbeddingIndexer,
    private readonly host: {
      now(): Date;
      isDaemon(): boolean;
      waitForDates(ms: number): Promise<DisplayText | undefined>;
    },
  ) {}

  get layout() {
    return this.indexer.catalog.layout;
  }

  async ready() {
    await this.firstIndexed();
    await this.indexer.settled();
  }

  refresh(path: VaultPath) {
    return this.indexer.refresh(path);
  }

  async reindex(paths: VaultPath[]) {
    if (!this.firstIndex) return;
    const isBusy = this.indexer.progress !== undefined;
    this.ownChanges = Promise.all([this.ownChanges, ...paths.map((path) => this.refresh(path))]).then(() => undefined);
    if (!isBusy) await this.ownChanges;
  }

  whileImporting<T>(work: () => Promise<T>) {
    return this.indexer.whileImporting(work);
  }

  note(path: VaultPath) {
    return this.read(async (catalog) => catalog.note(path)?.read());
  }

  find(pathOrName: string) {
    return this.read(async (catalog) =>
      (catalog.note(pathOrName) ?? catalog.note(catalog.graph.resolver.resolve(pathOrName, "") ?? ""))?.read(),
    );
  }

  isUnchanged(path: VaultPath) {
    return this.indexer.isUnchanged(path);
  }

  async skipReason(path: VaultPath) {
    await this.ready();
    return this.indexer.report().skipped.find((each) => each.path === path)?.reason;
  }

  async paths() {
    return (await this.wholeCatalog()).notesWhere(() => true).map(({ path }) => path);
  }

  async ownNotes(folder?: VaultPath) {
    return (await this.catalog()).ownNotes(folder);
  }

  async notesToRemember() {
    return (await this.catalog()).tagged("remember").filter((note) => note.head().tags.includes("remember"));
  }

  untrustedNotes() {
    return this.notesWhere((note) => note.isUntrusted && note.kind !== "pdf");
  }

  sourcedNotes() {
    return this.read(sourcedNotes);
  }

  async notesSince(day: string, also: ReadonlySet<VaultPath>) {
    await this.ready();
    await this.host.waitForDates(Infinity);
    return this.notesWhere(({ path, date }) => date >= day || also.has(path));
  }

  async language() {
    const written = await this.notesWhere(
      (note) => !note.isHelp && !note.isUntrusted && ["note", "thought"].includes(note.kind),
    );
    if (written.length === 0) return undefined;
    return 2 * written.filter((note) => note.hasCjk).length > written.length ? "zh" : "en";
  }

  async links(path: VaultPath) {
    const { graph } = await this.wholeCatalog();
    return {
      links: graph.links(path).toSorted(),
      backlinks: [...graph.backlinks(path)],
      unresolved: graph.unresolved(path).sort(),
    };
  }

  async resolver() {
    return (await this.wholeCatalog()).graph.resolver;
  }

  async inspect<T>(query: (catalog: Catalog) => Promise<T> | T) {
    await this.wholeCatalog();
    return this.indexer.read(async (catalog) => query(catalog));
  }

  async recall(request: RecallRequest, hiding?: Hiding): Promise<RecallReply> {
    const isDaemon = this.host.isDaemon();
    const notices: DisplayText[] = [];
    const query = request.query.slice(0, LIMITS.queryCharacters);
    if (query !== request.query) notices.push(recallMessages.cutShort({ length: query.length }));
    this.events.emit("recall");
    const isIndexed = await this.isIndexedInTime();
    if (!isIndexed) notices.push(recallMessages.stillIndexing());
    const { pdfs } = this.indexer;
    if (!isDaemon) await pdfs.readForAWhile();
    if (pdfs.left > 0) notices.push(indexMessages[isDaemon ? "pdfsLeft" : "pdfsLeftNoDaemon"]({ count: pdfs.left }));
    const aboutDates = isIndexed && (await this.host.waitForDates(isDaemon ? WAIT_MS.dates : Infinity));
    if (aboutDates) notices.push(aboutDates);

    const read = <T>(ask: (catalog: Catalog) => Promise<T>) =>
      this.indexer.read((catalog) => ask(withOpenTerms(catalog, hiding)));
    const search = await read((catalog) => understand(catalog, { ...request, query }, this.host.now()));
    const texts = textsToEmbed(search);
    const isOnlyRoute = request.routes?.every((route) => route === "semantic") ?? false;
    const wantsMeaning = texts.length > 0 && (request.routes?.includes("semantic") ?? true);
    if (wantsMeaning) this.embeddings.embedFirst((catalog) => keywordCandidates(catalog, search));
    if (isOnlyRoute && !isDaemon) await this.embeddings.catchUp();
    const embedded = wantsMeaning ? await this.embedInTime(texts) : undefined;
    if (wantsMeaning && (!embedded || this.embeddings.isPartial)) {
      const { semantic: state, semanticReason, semanticBacklog, progress } = this.embeddings.status();
      const partly = isDaemon ? recallMessages.partlyEmbedded : recallMessages.partlyEmbeddedNoDaemon;
      if (state === "off") notices.push(recallMessages.meaningOff({ reason: semanticReason! }));
      else if (!embedded) notices.push(recallMessages.modelNotReady());
      else if (progress) notices.push(partly({ done: progress.done, total: progress.total }));
      else if (semanticBacklog) {
        const total = this.indexer.catalog.passageCount;
        notices.push(recallMessages.partlyEmbeddedUnasked({ done: total - semanticBacklog, total }));
      }
    }

    const found = await read((catalog) => recall(catalog, search, embedded));
    const isEmpty = (folder: string) => {
      const place = toVaultPath(folder).toLowerCase();
      return this.indexer.catalog.notesWhere(({ path }) => isWithin(path.toLowerCase(), place)).length === 0;
    };
    for (const folder of found.results.length === 0 ? (request.folders ?? []).filter(isEmpty) : []) {
      notices.push(recallMessages.emptyFolder({ folder }));
    }
    return { ...found, notices: [...found.notices, ...noticesFor(request, notices)] };
  }

  recallByWords(request: RecallRequest) {
    return this.read((catalog) => recallNotes(catalog, request, filtersOf(request, catalog)));
  }

  async recallForPrompt(prompt: string, filter: NoteFilterFactory) {
    const isDaemon = this.host.isDaemon();
    this.events.emit("recall");
    await (isDaemon ? within(UNASKED_WAIT_MS.index, this.ready()) : this.ready());
    if (!this.indexer.isIndexing) await this.host.waitForDates(UNASKED_WAIT_MS.dates);
    const embedded = isDaemon
      ? await within(UNASKED_WAIT_MS.model, this.embeddings.embedQuery(sectionsOf(prompt)))
      : undefined;
    return this.indexer.read((catalog) => {
      const [{ layout }, admits] = [catalog, filter()];
      const isSkillResource = ({ path }: NoteSummary) =>
        layout.kindOf(path) === "skill" && !layout.isSkillFile(path, (each) => catalog.note(each) !== undefined);
      return recallForPrompt(catalog, prompt, (note) => admits(note) && !isSkillResource(note), embedded);
    });
  }

  async nearestNotes(text: string, filter: NoteFilterFactory) {
    const embedded = await this.embeddings.embedQuery(sectionsOf(text));
    return this.indexer.read((catalog) => nearestNotes(catalog, text, filter(), embedded));
  }

  async fileThought(text: string, meaning: MeaningUse) {
    const catalog = await this.catalog();
    if (meaning !== "in-daemon" || !this.host.isDaemon()) {
      const filing = await this.indexer.read((current) => fileThought(current, text));
      if (meaning !== "when-unsure" || filing.topic !== undefined || catalog.topics().length === 0) return filing;
    }
    const embedded = await this.embedInTime(sectionsOf(text));
    return this.indexer.read((current) => fileThought(current, text, embedded));
  }

  async warmUpModel(sample: string) {
    await this.embedInTime(sectionsOf(sample));
  }

  async vectorOf(text: string) {
    return (await this.embeddings.embedQuery(sectionsOf(text)))?.sections[0];
  }

  private firstIndexed(): Promise<void> {
    return (this.firstIndex ??= this.indexer.refresh());
  }

  /** Someone who has just turned the plugin on would rather search some of their notes than wait for all of them. */
  private async firstUsable(): Promise<void> {
    const whole = this.firstIndexed().then(() => true);
    if (this.indexer.hasWorkers) return void (await whole);
    while (!(await within(WAIT_MS.firstNotes, whole)) && this.indexer.catalog.noteCount === 0);
  }

  private async isIndexedInTime(): Promise<boolean> {
    if (!this.host.isDaemon()) return Boolean(await this.catalog());
    if (!this.indexer.isIndexing) return true;
    await within(WAIT_MS.ownChanges, Promise.all([this.firstUsable(), this.ownChanges]));
    return Boolean(await within(WAIT_MS.edits, this.catalog()));
  }

  private async catalog(): Promise<Catalog> {
    await this.ready();
    return this.indexer.catalog;
  }

  /** For answers that decide what is written or pushed. A missing file would pass for one that does not exist. */
  private async wholeCatalog(): Promise<Catalog> {
    const catalog = await this.catalog();
    if (this.indexer.wasCutShort) throw stoppingError();
    return catalog;
  }

  private async read<T>(query: (catalog: Catalog) => Promise<T>): Promise<T> {
    await this.ready();
    return this.indexer.read(query);
  }

  private async notesWhere(isWanted: (note: IndexedNote) => boolean): Promise<IndexedNote[]> {
    return (await this.catalog()).notesWhere(isWanted);
  }

  private async embedInTime(texts: string[]): Promise<EmbeddedQuery | undefined> {
    if (!this.host.isDaemon() && this.embeddings.isDownloaded) await within(WAIT_MS.catchUp, this.embeddings.catchUp());
    return within(WAIT_MS.model, this.embeddings.embedQuery(texts));
  }
}
