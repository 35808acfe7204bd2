import { NotewellError } from "../../core/errors.js";
import type { Message } from "../../core/i18n.js";
import { LinkResolver, nameKey, resolverFor } from "../../core/links/resolver.js";
import { fileNameOf, foldedPath, isCanvasPath, type VaultPath } from "../../core/vault/paths.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";
import type { ChangeContext } from "../../kernel/writes/change-type.js";
import { topicMessages } from "./messages.js";
import { type Moves, requireMovable } from "./protect.js";
import { relink } from "./relink.js";

export type LinkIndex = Pick<NoteIndex, "links" | "ownNotes">;

/** Gives each wanted path a number if it is taken. Case is ignored, since another device's disk may ignore it. */
export function freePaths(wanted: [from: VaultPath, to: VaultPath][], existing: VaultPath[]): Moves {
  const taken = new Set(existing.map(foldedPath));
  const moves: Moves = new Map();
  for (const [from, to] of wanted) {
    let path = to;
    for (let number = 2; taken.has(foldedPath(path)); number++) path = to.replace(/(\.[^./]+)?$/, ` ${number}$1`);
    taken.add(foldedPath(path));
    moves.set(from, path);
  }
  return moves;
}

/** The shortest target that leads to the file from anywhere, in the form of the one that it replaces. */
export function targetFor(resolver: LinkResolver, path: VaultPath, old: string): string {
  const target = resolver.named(path).every((each) => each === path) ? fileNameOf(path) : path;
  return /\.md$/i.test(old) ? target : target.replace(/\.md$/i, "");
}

/**
 * Moves files, and keeps Notewell's links leading to the same notes. The `absorbed` note stays in place for the caller
 * to merge, but its links and the links to it are treated as if it had moved. The result resolves links as they will
 * be afterwards.
 */
export async function relocate(
  context: ChangeContext,
  index: LinkIndex,
  moves: Moves,
  absorbed?: VaultPath,
): Promise<{ resolver: LinkResolver; linksLeft: Message | undefined }> {
  const { overlay } = context;
  await requireMovable(context, moves);
  const [before, arrivals] = [await context.resolver(), resolverFor(moves.values())];
  const resolver = new LinkResolver((key) => [
    ...new Set([...before.named(`${key}.md`).filter((path) => !moves.has(path)), ...arrivals.named(`${key}.md`)]),
  ]);
  const linkers = await notesAround(index, before, moves);
  for (const [from, to] of moves) {
    if (from === absorbed) continue;
    if (await overlay.bytes(to)) throw new NotewellError("conflict", topicMessages.inTheWay({ path: to }));
    await overlay.move(from, to);
  }

  const notes = linkers.map((was) => {
    const now = moves.get(was) ?? was;
    const retarget = (target: string) => {
      const meant = before.resolve(target, was);
      const wanted = meant && (moves.get(meant) ?? meant);
      return !wanted || resolver.resolve(target, now) === wanted ? undefined : targetFor(resolver, wanted, target);
    };
    return { path: was === absorbed ? was : now, retarget };
  });
  let count = await relink(context, notes);
  for (const canvas of linkers.filter(isCanvasPath)) {
    if ((await index.links(canvas)).links.some((path) => moves.has(path))) count++;
  }
  return { resolver, linksLeft: count > 0 ? topicMessages.linksLeft({ count }) : undefined };
}

/** The notes whose links a move can affect. It can also change which of two namesakes a link leads to. */
async function notesAround(index: LinkIndex, resolver: LinkResolver, moves: Moves): Promise<VaultPath[]> {
  const names = new Set([...moves].flat().map(nameKey));
  const found = new Set(moves.keys());
  for (const path of [...names].flatMap((key) => resolver.named(`${key}.md`))) {
    // A "Linked from" entry is no link in the index, but it is always in a note that this one links to.
    const { links, backlinks } = await index.links(path);
    for (const each of [path, ...links, ...backlinks]) found.add(each);
  }
  return [...found];
}
