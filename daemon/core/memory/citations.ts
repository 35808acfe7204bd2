import type { Overlay } from "../changes/overlay.js";
import { repositoryIn } from "../conversations/read-archived.js";
import { readProperties } from "../notes/properties.js";
import type { Project } from "../projects/project.js";
import { linesOf } from "../text/lines.js";
import type { Layout } from "../vault/layout.js";
import type { VaultPath } from "../vault/paths.js";

const TURN_LINK = /\[\[(\d{4}-\d\d-\d\d [^[\]|#/\\\n]+)#\^(t-[a-z0-9]+)/g;
/** A conversation's properties are a few short lines, and the rest of it may be very long. */
const HEAD_BYTES = 4096;

/** The turns of conversations that a memory's origin links to. */
export const turnsCitedIn = (layout: Layout, origin = "") =>
  [...origin.matchAll(TURN_LINK)].map(([, name, block]) => ({ path: layout.conversationNamed(name!), block: block! }));

/** Where a conversation took place. */
export interface Place {
  folder: string | undefined;
  repository: Project | undefined;
}

const MAX_KEPT = 20_000;
/** Each prompt asks about every cited conversation, and parsing YAML is most of the cost. */
const places = new Map<string, Place>();

/** Asks once for each overlay, since many memories cite one conversation or date from one month. */
function once<T>(ask: (overlay: Overlay, path: string) => Promise<T>): typeof ask {
  const answers = new WeakMap<Overlay, Map<string, Promise<T>>>();
  return (overlay, path) => {
    const known = answers.get(overlay) ?? new Map<string, Promise<T>>();
    answers.set(overlay, known);
    if (!known.has(path)) known.set(path, ask(overlay, path));
    return known.get(path)!;
  };
}

const notesOfMonth = once((overlay, folder) => overlay.notesIn(folder));

export async function conversationsOn(overlay: Overlay, layout: Layout, day: string): Promise<VaultPath[]> {
  const month = `${layout.conversations}/${day.slice(0, 7)}`;
  return (await notesOfMonth(overlay, month)).filter((path) => path.startsWith(`${month}/${day} `));
}

export const placeOf = once(async (overlay, conversation): Promise<Place> => {
  const start = new TextDecoder().decode(await overlay.start(conversation, HEAD_BYTES).catch(() => undefined));
  const head = start.slice(0, start.indexOf("\n---") + 4);
  const lines = linesOf(head).filter((line) => !/^(?:title|date|source|conversation|continues):/.test(line));
  const key = lines.join("\n");
  if (!places.has(key)) {
    if (places.size >= MAX_KEPT) places.clear();
    const read = readProperties(lines);
    const { values } = read.problem ? readProperties(linesOf(head)) : read;
    places.set(key, { folder: values.get("project")?.[0], repository: repositoryIn(values) });
  }
  return places.get(key)!;
});
