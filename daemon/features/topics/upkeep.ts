import { thoughtKeys } from "../../core/capture/thought-mark.js";
import { isFilable } from "../../core/capture/topic-names.js";
import { wasDragged } from "../../core/capture/topic-property.js";
import { linkable } from "../../core/changes/exposure.js";
import { dateIn } from "../../core/notes/dates.js";
import type { NoteSummary } from "../../core/notes/note.js";
import { bodyTextOf } from "../../core/notes/plain-text.js";
import type { ChangeReply } from "../../core/schemas.js";
import { noteNameOf, type VaultPath } from "../../core/vault/paths.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { FOLLOW_ACTION, type TopicChanges } from "./changes.js";
import type { TopicsDeps } from "./deps.js";
import { outdatedLists } from "./outdated-lists.js";

/** The user may still be typing in a note that was saved more recently than this, above all in one of their own. */
const SETTLE_SECONDS = { ours: 1, users: 20 };
const MAX_COMMITS_READ = 50;

/** Records that the user chose where a thought belongs, so that learning does not file it again from the Inbox. */
export async function markPlaced({ index, learning }: Pick<TopicsDeps, "index" | "learning">, path: VaultPath) {
  const note = await index.note(path);
  if (!note) return;
  const { filed, placed } = thoughtKeys(bodyTextOf(note));
  learning.handled.markHandled(...learning.handled.unhandled([filed, placed], (key) => key));
}

/** Keeps topics right when their files are moved, added or deleted by hand, or by another device. */
export class TopicUpkeep {
  /** The index makes a new summary when a file changes or moves, so a note is read once for each version of it. */
  private readonly checked = new WeakSet<NoteSummary>();
  private lastCount = 0;

  constructor(
    private readonly deps: TopicsDeps,
    private readonly changes: TopicChanges,
  ) {}

  async run(report: RunReport): Promise<ChangeReply[]> {
    const { index, writes, learning } = this.deps;
    const view = this.deps.openView();
    const { layout } = view;
    const places = [layout.topics, layout.inbox, layout.articlesOf(undefined)];
    const notes = (await Promise.all(places.map((place) => index.ownNotes(place)))).flat();
    const fresh = notes.filter((note) => !this.checked.has(note));
    if (fresh.length === 0 && notes.length === this.lastCount) return [];

    const replies: ChangeReply[] = [];
    const { dragged, unsettled } = await this.draggedAmong(fresh, view, report);
    if (dragged.length > 0) {
      for (const path of dragged.filter((each) => !layout.topicOf(each))) await markPlaced(this.deps, path);
      replies.push(await writes.submit(this.changes.follow, { paths: dragged }));
    }
    const { topics, keys } = await outdatedLists(this.deps, view);
    if (topics.length > 0) replies.push(await writes.submit(this.changes.listNew, { topics }));
    learning.handled.markHandled(...keys);

    for (const note of fresh) if (!unsettled.includes(note.path)) this.checked.add(note);
    this.lastCount = notes.length;
    return replies.filter(({ state }) => state !== "unchanged");
  }

  private async draggedAmong(notes: NoteSummary[], view: VaultView, report: RunReport) {
    const { index, learning } = this.deps;
    const { layout } = view;
    const [files, resolver] = [{ overlay: view.overlay(), layout }, await index.resolver()];
    const found: VaultPath[] = [];
    for (const { path, isHelp, isInboxRequest } of notes) {
      if (isHelp || isInboxRequest || !isFilable(layout, path)) continue;
      if (await wasDragged(files, resolver, path)) found.push(path);
    }
    const [dragged, unsettled]: [VaultPath[], VaultPath[]] = [[], []];
    for (const path of await linkable(view, found)) {
      const isOurs = layout.kindOf(path) === "article" || dateIn(noteNameOf(path)) !== undefined;
      if ((await learning.settledText(path, SETTLE_SECONDS[isOurs ? "ours" : "users"], report)) === undefined) {
        unsettled.push(path);
      } else if (!(await this.wasUndone(path))) dragged.push(path);
    }
    return { dragged, unsettled };
  }

  /** Whether the user took back the change that followed the note to this place. History tells every device. */
  private async wasUndone(path: VaultPath): Promise<boolean> {
    const { history } = this.deps;
    for (const commit of await history.log(MAX_COMMITS_READ, path)) {
      if (!commit.paths.includes(path)) return false;
      if (commit.action === FOLLOW_ACTION) return (await history.activeUndo(commit.id)) !== undefined;
    }
    return false;
  }
}
