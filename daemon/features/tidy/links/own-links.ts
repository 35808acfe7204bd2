import { findLinkedFrom } from "../../../core/links/linked-from.js";
import type { LinkPlace } from "../../../core/links/retarget.js";
import { holdsMemories } from "../../../core/memory/memories.js";
import { entriesOf } from "../../../core/memory/memory-note.js";
import { understandingIn } from "../../../core/memory/understanding.js";
import { linesOf } from "../../../core/text/lines.js";
import type { Kind, Layout } from "../../../core/vault/layout.js";
import { isWithin, type VaultPath } from "../../../core/vault/paths.js";

/** The properties in which Notewell writes links. Any other property, and the body, is the user's or a stranger's. */
const OWN_PROPERTIES: Partial<Record<Kind, string[]>> = {
  thought: ["topic", "mentions", "similar"],
  article: ["topic", "related", "comments"],
};

const propertyAt = (lines: string[], line: number) =>
  lines
    .slice(0, line + 1)
    .findLast((each) => /^[^\s#-]/.test(each))
    ?.split(":")[0] ?? "";

/** Gives a test for the links that Notewell wrote in a note. Even in its own folder, many are the user's. */
export function ownLinksIn(layout: Layout, path: VaultPath, text: string): (place: LinkPlace) => boolean {
  if (isWithin(path, layout.digests) || isWithin(path, layout.output)) return () => true;
  const [lines, isOwned, kind] = [linesOf(text), layout.owns(path), layout.kindOf(path)];
  const sections = [findLinkedFrom(lines, isOwned), isOwned ? understandingIn(text) : undefined];
  const entries = holdsMemories(layout, path) ? entriesOf(text) : [];
  return ({ line, column, isProperty }) => {
    if (isProperty) return kind === "conversation" || (OWN_PROPERTIES[kind] ?? []).includes(propertyAt(lines, line));
    const holdsIt = (part?: { start: number; end: number }) => part && part.start <= line && line < part.end;
    const origin = entries.find(holdsIt)?.origin;
    const originAt = origin === undefined ? -1 : lines[line]!.lastIndexOf(`, ${origin})`);
    return sections.some(holdsIt) || (originAt !== -1 && column > originAt);
  };
}
