import type { Plan, Planning } from "../../../core/changes/plan.js";
import { HEADING, TURN_ID } from "../../../core/conversations/read-archived.js";
import { withLinkedFrom } from "../../../core/links/linked-from.js";
import { holdsMemories } from "../../../core/memory/memories.js";
import { isBlank } from "../../../core/notes/blocks.js";
import { readProperties } from "../../../core/notes/properties.js";
import { linesOf, linesWithEnds } from "../../../core/text/lines.js";
import { count } from "../../../core/text/script.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { archiveMessages } from "./messages.js";

const TURN_LINK = /\[\[[^[\]\n]*#\^(t-[a-z0-9]+)(?:\|[^[\]\n]*)?\]\]/g;

/** The turns that a text links to. */
export const citedTurns = (text: string) => [...text.matchAll(TURN_LINK)].map(([, id]) => id!);

/** Removes rewound turns from the archive. A note that is left empty is deleted, unless the user has written in it. */
export async function planRemoval(
  { overlay, layout }: Planning,
  removals: { path: VaultPath; rewound: string[] }[],
): Promise<Plan> {
  const ids = new Set(removals.flatMap(({ rewound }) => rewound));
  for (const { path } of removals) {
    const text = await overlay.textIfAny(path);
    if (text === undefined) continue;
    const rest = withoutTurns(text, ids);
    const lines = linesOf(withLinkedFrom(rest, [], true));
    const { lineCount, values } = readProperties(lines);
    const isEmpty =
      lines.slice(lineCount).every(isBlank) && [...values.keys()].every((name) => OWN_PROPERTY.test(name));
    await overlay.write(path, isEmpty ? undefined : rest);
  }
  // A lesson that has other evidence stays, so its links to these turns are replaced.
  const notes = [
    layout.superseded,
    ...(await overlay.notesIn(layout.memory)),
    ...(await overlay.notesIn(layout.skills)),
  ];
  for (const path of notes.filter((each) => holdsMemories(layout, each) || layout.skillOf(each))) {
    const text = await overlay.textIfAny(path);
    if (text && citedTurns(text).some((id) => ids.has(id))) {
      await overlay.write(
        path,
        text.replace(TURN_LINK, (link, id: string) => (ids.has(id) ? "a rewound turn" : link)),
      );
    }
  }
  return {
    summary: `Remove ${count(ids.size, "rewound turn")}`,
    message: archiveMessages.removedRewound({ count: ids.size }),
  };
}

const OWN_PROPERTY = /^(?:title|date|source|project|repository(?:-name)?|conversation|continues|learn)$/;

/** Removes each turn's quote and id, and a heading once all its turns are removed. Every other line stays. */
export function withoutTurns(text: string, ids: Set<string>): string {
  const lines = linesOf(text);
  const gone = new Set<number>();
  let heading: { at: number; turns: number; removed: number } | undefined;
  let quotes: number[][] = [];
  const closeHeading = () => {
    if (heading && heading.turns > 0 && heading.removed === heading.turns) gone.add(heading.at);
  };
  for (let at = readProperties(lines).lineCount; at < lines.length; at++) {
    const [line, id] = [lines[at]!, TURN_ID.exec(lines[at]!)?.[1]];
    if (line.startsWith(">")) {
      if (lines[at - 1]?.startsWith(">")) quotes.at(-1)?.push(at);
      else quotes.push([at]);
    } else if (HEADING.test(line)) {
      closeHeading();
      [heading, quotes] = [{ at, turns: 0, removed: 0 }, []];
    } else if (id) {
      if (ids.has(id)) {
        // A turn is one quote: the first below its heading, or else the last above its id. Others are the user's.
        const plain = quotes.filter(([first]) => quotes.length === 1 || !/^> ?\[!/.test(lines[first!]!));
        for (const each of [...(plain.at(heading?.turns === 0 ? 0 : -1) ?? []), at]) gone.add(each);
        if (heading) heading.removed++;
      }
      if (heading) heading.turns++;
      quotes = [];
    }
  }
  closeHeading();
  // The blank line above a removed line was written with it, so it is removed too.
  const isGone = (at: number) => gone.has(at) || (gone.has(at + 1) && isBlank(lines[at]!));
  return linesWithEnds(text)
    .filter((_, at) => !isGone(at))
    .join("");
}
