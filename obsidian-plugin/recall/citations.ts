import type { App, TFile } from "obsidian";
import { DraftTracker } from "../editor/draft-tracker.js";
import { insertInto } from "../editor/insert.js";
import type { Insertion } from "../editor/placement.js";
import { UnsavedNotes } from "../editor/unsaved-notes.js";
import { t } from "../words/index.js";
import { citation, isAllComment, type CitationForm } from "./cite.js";
import { locatePassage } from "./locate-passage.js";
import { isPdf, stampOf, titleOf, type Passage } from "./passage.js";

/** Inserts links and quotes into the draft, after checking that the source still holds what the user saw. */
export class Citations {
  constructor(
    private readonly app: App,
    private readonly drafts: DraftTracker,
    private readonly unsaved: UnsavedNotes,
  ) {}

  async insert(passage: Passage, form: CitationForm): Promise<void> {
    const draft = this.drafts.draftInView();
    if (!draft) throw new Error(t.insert.noDraft);
    const { file } = draft;
    const insertion = await this.checked(passage, form, file);
    // The tab may have switched to another note while the source was read.
    if (this.drafts.draftInView()?.file !== file) throw new Error(t.insert.noDraft);
    insertInto(this.drafts, draft, insertion);
  }

  /** Builds the citation from the source as it is now. Throws if a quote would differ from what the user saw. */
  async checked(shown: Passage, form: CitationForm, into: Pick<TFile, "path">): Promise<Insertion> {
    if (into.path === shown.file.path) throw new Error(t.insert.ownSource);
    const passage = await this.reread(shown);
    if (form === "quote" && !passage.isInNote) {
      // Saving the source gets its new text indexed, which refreshes the results.
      void this.unsaved.save([passage.file.path]);
      throw new Error(t.insert.changed(titleOf(passage.file.path)));
    }
    if (form === "quote" && isAllComment(passage)) throw new Error(t.insert.onlyComment);
    return citation(this.app, passage, form, into.path);
  }

  /** For a drag, which needs its text at once and so cannot wait for the source to be read. */
  unchecked(passage: Passage, form: CitationForm): string {
    return citation(this.app, passage, form, this.drafts.draft()?.file.path ?? "").text;
  }

  /** Finds the passage in its note's current text, unsaved edits included. Throws if the note is gone. */
  private async reread(passage: Passage): Promise<Passage> {
    const { vault } = this.app;
    const { file } = passage;
    if (vault.getFileByPath(file.path) !== file) throw new Error(t.common.gone(file.path));
    const editor = this.drafts.openNotes().find((view) => view.file === file && view.getMode() === "source")?.editor;
    const isUnchanged = stampOf(file) === passage.stamp;
    // Only the engine can read a PDF, so any change to the file counts as a change to the passage.
    if (isPdf(file)) return { ...passage, isInNote: isUnchanged };
    if (!editor && isUnchanged && passage.isInNote) return passage;
    const source = editor?.getValue() ?? (await vault.cachedRead(file));
    if (file.extension === "canvas") {
      // A canvas stores each card's text as a JSON string.
      const isInNote = isUnchanged || source.includes(JSON.stringify(passage.text).slice(1, -1));
      return { ...passage, isInNote };
    }
    // Obsidian reads every note as UTF-8, so it cannot find the engine's passage in a note that has another encoding.
    const isGarbled = isUnchanged && /[\0\uFFFD]/.test(source);
    const now = locatePassage(passage, source);
    return { ...passage, anchor: undefined, ...now, isInNote: now.isInNote || isGarbled };
  }
}
