import type { Overlay } from "../changes/overlay.js";
import { readArchived } from "../conversations/read-archived.js";
import { overlap } from "../gate/wording.js";
import { unescaped } from "../safety/inert-markdown.js";
import { excerpt } from "../text/script.js";
import type { Layout } from "../vault/layout.js";
import { turnsCitedIn } from "./citations.js";
import { idOf, type Memory } from "./memories.js";

const MAX_QUOTE_LENGTH = 300;

/** Describes memories for the user, each with the words that it rests on. */
export async function describeMemories(overlay: Overlay, layout: Layout, memories: Memory[]) {
  const turns = new Map<string, Map<string, string>>();
  const evidenceOf = async ({ text, origin }: Memory) => {
    const evidence = [];
    for (const { path, block } of turnsCitedIn(layout, origin)) {
      if (!turns.has(path)) {
        const archived = readArchived(path, (await overlay.readable(path)) ?? "");
        turns.set(path, new Map(archived.turns.map((turn) => [turn.id, turn.text])));
      }
      const said = turns.get(path)!.get(block) ?? "";
      // Of a long turn, the line that is most like the memory is shown.
      const lines = said.length > MAX_QUOTE_LENGTH ? said.split("\n") : [said];
      const [best] = lines.map((line) => ({ line, fit: overlap(text, line) })).sort((a, b) => b.fit - a.fit);
      evidence.push({ path, block, quote: excerpt(best!.line, MAX_QUOTE_LENGTH) });
    }
    return evidence;
  };
  const described = [];
  for (const memory of memories) {
    const { text, path, start, date, under, origin, project } = memory;
    described.push({
      id: idOf(memory),
      text: unescaped(text),
      path,
      line: start + 1,
      date: date ?? "",
      ...(project && { project: project.name }),
      ...(under && { under }),
      ...(origin && { origin }),
      evidence: await evidenceOf(memory),
    });
  }
  return described;
}
