import type { Language } from "../../../core/i18n.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { FeedsDeps } from "../deps.js";
import { FEED_WORDS } from "../digest-words.js";
import { itemsOfDigest } from "./digest.js";
import { recentItems } from "./digests.js";

const DAYS = 7;

/** The newest digest of the last week that has anything to read, with its items. It has no path if there is none. */
export async function latestDigest(deps: Pick<FeedsDeps, "index" | "now" | "openView">, language: Language) {
  const view = deps.openView();
  const open = (await recentItems(deps, view, DAYS)).filter(
    ({ verdict, sameStoryAs, digest }) => verdict !== "rest" && !sameStoryAs && !view.policy.isPrivate(digest.path),
  );
  const path = open[0]?.digest.path;
  return { path, items: open.filter(({ digest }) => digest.path === path), words: FEED_WORDS[language] };
}

/** The newest digest of any age, for the user's own eyes, so it may be private. */
export async function newestDigest(index: NoteIndex, view: VaultView) {
  const [note] = (await index.ownNotes(view.layout.digests)).toSorted((a, b) => b.date.localeCompare(a.date));
  const items = itemsOfDigest((note && (await view.overlay().readable(note.path))) ?? "")
    .filter(({ verdict, sameStoryAs }) => verdict !== "rest" && !sameStoryAs)
    .map(({ title, address, feed, summary, isTicked }) => ({ title, address, feed, summary, isTicked }));
  return { path: note?.path, items };
}
