import { findLinkedFrom } from "../../../core/links/linked-from.js";
import type { LinkPlace } from "../../../core/links/retarget.js";
import { holdsMemories } from "../../../core/memory/memories.js";
import { entriesOf } from "../../../core/memory/memory-note.js";
import { understandingIn } from "../../../core/memory/understanding.js";
import { linesOf } from "../../../core/text/lines.js";
import type { Layout } from "../../../core/vault/layout.js";
import { isWithin, type VaultPath } from "../../../core/vault/paths.js";

/** The kinds of note whose properties Notewell writes. Their bodies are the user's words, or a stranger's. */
const WITH_OWN_PROPERTIES = ["thought", "article", "book", "conversation"];

/** Gives a test for the links that Notewell wrote in a note. Even in its own folder, many are the user's. */
export function ownLinksIn(layout: Layout, path: VaultPath, text: string): (place: LinkPlace) => boolean {
  if (isWithin(path, layout.digests) || isWithin(path, layout.output)) return () => true;
  const [lines, isOwned] = [linesOf(text), layout.owns(path)];
  const sections = [findLinkedFrom(lines, isOwned), isOwned ? understandingIn(text) : undefined];
  const entries = holdsMemories(layout, path) ? entriesOf(text) : [];
  return ({ line, column, isProperty }) => {
    if (isProperty) return isOwned && WITH_OWN_PROPERTIES.includes(layout.kindOf(path));
    const holdsIt = (part?: { start: number; end: number }) => part && part.start <= line && line < part.end;
    const origin = entries.find(holdsIt)?.origin;
    const originAt = origin === undefined ? -1 : lines[line]!.lastIndexOf(`, ${origin})`);
    return sections.some(holdsIt) || (originAt !== -1 && column > originAt);
  };
}
