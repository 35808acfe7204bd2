import type { Editor, TFile } from "obsidian";
import type { RecallRequest } from "../../daemon/core/recall/schemas.js";
import { KINDS } from "../../daemon/core/vault/layout.js";
import type { Draft } from "../editor/draft-tracker.js";
import { writingAt } from "./paragraphs.js";

/** The text that the user wants material for. */
export interface Subject {
  type: "note" | "selection" | "paragraph" | "search";
  text: string;
  /** The note that it is part of. */
  file?: TFile | undefined;
  /** The line of that note on which the text begins, counted from 0. */
  line?: number;
}

/** The selection if there is one, else the whole note. A note with no text yet is about its title. */
export function subjectOf(draft: Draft): Subject {
  const { editor, file } = draft;
  // In reading view the editor's selection is an old one, and the visible one is the window's.
  const shown = draft.containerEl.win.getSelection();
  const read = shown && draft.containerEl.contains(shown.anchorNode) ? shown.toString() : "";
  const selection: Subject =
    draft.getMode() === "source" ? selectionIn(editor, file) : { type: "selection", text: read, file };
  return selection.text.trim() === "" ? wholeNote(draft) : selection;
}

export function selectionIn(editor: Editor, file: TFile | undefined): Subject {
  return { type: "selection", text: editor.getSelection(), file, line: editor.getCursor("from").line };
}

export function wholeNote({ editor, file }: Draft): Subject {
  const note = editor.getValue();
  const line = note.slice(0, note.length - note.trimStart().length).split("\n").length - 1;
  return { type: "note", text: note.trim() || file.basename, file, line };
}

export function paragraphOf({ editor, file }: Draft): Subject {
  return { type: "paragraph", text: writingAt(editor.getValue(), editor.getCursor().line), file };
}

/** Skills, digests, proposals and archived notes are not material for a post, unless the user asks for them. */
const MATERIAL = KINDS.filter((kind) => !["skill", "feed", "review", "archive"].includes(kind));

export function requestFor({ type, text, file }: Subject, filters: Partial<RecallRequest> = {}): RecallRequest {
  // A selection may be a phrase or three pages, so recall decides by its length whether it is a draft.
  const draft = type === "note" || type === "paragraph" ? true : undefined;
  const kinds = type === "search" || filters.folders ? undefined : MATERIAL;
  return { draft, kinds, exclude: file ? [file.path] : [], ...filters, query: text };
}
