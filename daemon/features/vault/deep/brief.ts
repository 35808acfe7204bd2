import { withCommentsMarked } from "../../../core/notes/comments.js";
import { readProperties } from "../../../core/notes/properties.js";
import { PRIVATE_NOTE } from "../../../core/privacy/policy.js";
import type { DraftPoint, RecallRequest } from "../../../core/recall/schemas.js";
import { cleanText } from "../../../core/text/lines.js";
import { toVaultPath, type VaultPath } from "../../../core/vault/paths.js";
import { clipped, tagged } from "../../../kernel/model/material.js";
import type { Files } from "../../../kernel/ports/files.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { ModelDeps } from "../model/open-model.js";
import { sendable } from "../model/private-words.js";

export type DeepDeps = ModelDeps & { files: Pick<Files, "stat"> };

const MAX = { ofDraft: 6000, ofPoint: 1000 };

/** What the model is told of the request. A question is one point with no draft. */
export interface Brief {
  /** Each point's words. A point that is wholly private has none, and is left to the plain search. */
  points: (string | undefined)[];
  /** The parts of a prompt, by heading. */
  parts: Record<string, string[]>;
}

/** Prepares the request for a model, or names the private note that it comes from. */
export async function briefOf(
  { index, files }: DeepDeps,
  view: VaultView,
  { query, exclude = [] }: RecallRequest,
  draftPoints: DraftPoint[] | undefined,
): Promise<Brief | { privateNote: VaultPath }> {
  // A front end excludes the note that is being written. Its newest words may be unsaved, so the path alone decides.
  const homes: VaultPath[] = [];
  for (const path of exclude.map(toVaultPath).filter(Boolean)) {
    if ((await files.stat(path))?.isFolder) continue;
    if (await isHidden(view, path)) return { privateNote: path };
    homes.push(path);
  }
  const safe = await sendable(index, view, query, homes);
  if ("privateNote" in safe) return safe;

  const [lines, ownLines] = [linesForReaders(safe.text), cleanText(query).split("\n")];
  const text = lines.join("\n").trim();
  const wordsOf = ({ text: words, startLine, endLine }: DraftPoint) => {
    const [shown, own] = [lines, ownLines].map((all) => all.slice(startLine - 1, endLine).join("\n"));
    // A point's words have lost their markup, so a link to a private note can be masked only in the draft's lines.
    return shown === own ? words : shown!;
  };
  const points = (draftPoints?.map(wordsOf) ?? [text]).map((words) =>
    /\p{L}/u.test(words.replaceAll(PRIVATE_NOTE, ""))
      ? clipped(words, draftPoints ? MAX.ofPoint : MAX.ofDraft)
      : undefined,
  );
  const parts = {
    Draft: draftPoints ? [tagged("note", clipped(text, MAX.ofDraft))] : [],
    Points: points.flatMap((words, at) => (words === undefined ? [] : tagged("item", words, { point: at + 1 }))),
  };
  return { points, parts };
}

/** Blanks the properties and comments. They are the writer's remarks to themselves, and the model has no use for them. */
function linesForReaders(draft: string): string[] {
  const { lineCount } = readProperties(draft.split("\n"));
  const lines = withCommentsMarked(draft).replaceAll("\0", "").split("\n");
  return lines.map((line, at) => (at < lineCount ? "" : line));
}

/** Notewell's own notes are also private where they were made from a private note. */
async function isHidden(view: VaultView, path: VaultPath): Promise<boolean> {
  if (view.policy.isPrivate(path)) return true;
  if (!view.layout.owns(path)) return false;
  const text = cleanText((await view.overlay().readable(path)) ?? "");
  return view.policy.shown(path, text) !== view.policy.mask(text, path);
}
