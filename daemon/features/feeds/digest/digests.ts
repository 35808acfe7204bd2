import { daysBefore } from "../../../core/notes/dates.js";
import type { Note, NoteSummary } from "../../../core/notes/note.js";
import { addressKey } from "../../../core/text/address.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { FeedsDeps } from "../deps.js";
import { itemsOfDigest, type ListedItem } from "./digest.js";

/** The items in the digests of the last `days` days, newest first. */
export async function recentItems(
  { index, now }: Pick<FeedsDeps, "index" | "now">,
  view: VaultView,
  days: number,
): Promise<(ListedItem & { digest: NoteSummary })[]> {
  const since = daysBefore(now(), days);
  const digests = (await index.ownNotes(view.layout.digests)).filter(({ date }) => date > since);
  const items = [];
  for (const digest of digests.sort((a, b) => b.date.localeCompare(a.date))) {
    for (const item of itemsOfDigest((await view.overlay().readable(digest.path)) ?? "")) {
      items.push({ ...item, digest });
    }
  }
  return items;
}

/** The articles that the user has kept, wherever they have moved them, by the key of their address. */
export async function keptArticles(index: NoteIndex): Promise<Map<string, Note>> {
  const kept = new Map<string, Note>();
  for (const { path } of await index.untrustedNotes()) {
    const note = await index.note(path);
    const properties = note?.passages.find(({ values }) => values !== undefined)?.text;
    const source = /^source: *(["']?)(http[^\s"]+)\1\s*$/m.exec(properties ?? "")?.[2];
    if (note && source) kept.set(addressKey(source), note);
  }
  return kept;
}

/** The captured thoughts that contain exactly this address, and not just a longer one that starts with it. */
export async function thoughtsHolding(index: NoteIndex, written: string): Promise<VaultPath[]> {
  const holds = (text: string) =>
    text
      .split(written)
      .slice(1)
      .some((rest) => !/^[./?#-]?[\w%]/.test(rest));
  const holding: VaultPath[] = [];
  for (const { path } of await index.ownNotes()) {
    const note = index.layout.kindOf(path) === "thought" ? await index.note(path) : undefined;
    if (note?.passages.some(({ text }) => holds(text))) holding.push(path);
  }
  return holding;
}
