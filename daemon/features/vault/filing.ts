import type { Filing } from "../../core/capture/capture.js";
import { topicAmong, topicsOf } from "../../core/capture/topic-names.js";
import { topicName } from "../../core/memory/remember.js";
import { plainText } from "../../core/notes/plain-text.js";
import { noteNameOf, type VaultPath } from "../../core/vault/paths.js";
import { isPrivate } from "../../core/vault/private-folders.js";
import type { Settings } from "../../core/vault/settings.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";

type FilingIndex = Pick<NoteIndex, "fileThought" | "layout" | "ownNotes" | "recallByWords">;

const MAX = { alike: 20, queryCharacters: 2000 };

/** Chooses a thought's topic and links. Pass `privacy` for an agent's thought, since it must not learn of private notes. */
export async function filingFor(
  index: FilingIndex,
  text: string,
  topic: string | undefined,
  privacy?: Settings,
): Promise<Filing> {
  const found = await index.fileThought(text, topic === undefined ? "when-unsure" : "never");
  const { layout } = index;
  const notes = (await index.ownNotes()).flatMap(({ path, isInboxRequest }) => (isInboxRequest ? [] : path));
  const wanted = topic === undefined ? found.topic : topicName(topic);
  // Another spelling of a private topic leads to that topic, so the spelling is settled before privacy is checked.
  const chosen = wanted && (topicAmong(topicsOf(layout, notes), wanted) ?? wanted);
  const isOpen = (path: VaultPath) => !privacy || !isPrivate(privacy, path);
  const thoughts = notes.filter((path) => layout.kindOf(path) === "thought" && isOpen(path));
  return {
    ...(chosen && isOpen(`${layout.topics}/${chosen}`) && { topic: chosen }),
    mentions: found.mentions.filter(isOpen),
    newBooks: found.newBooks,
    alike: await thoughtsLike(index, text, thoughts),
  };
}

const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Searches by name too, which finds a thought whose words are spaced differently or are too common to search for. */
async function thoughtsLike(index: FilingIndex, text: string, thoughts: VaultPath[]): Promise<VaultPath[]> {
  if (thoughts.length === 0 || text.trim() === "") return [];
  const query = plainText(text).slice(0, MAX.queryCharacters);
  const { results } = await index.recallByWords({ query, kinds: ["thought"], routes: ["keyword"], limit: MAX.alike });
  const letters = lettersOf(query);
  const namesakes = thoughts.filter((path) => {
    const opening = lettersOf(noteNameOf(path).replace(/^\d{4}-\d\d-\d\d| \d+$/g, ""));
    return opening === "" ? letters === "" : letters.startsWith(opening);
  });
  const found = results.map(({ path }) => path).filter((path) => thoughts.includes(path));
  return [...new Set([...found, ...namesakes.slice(-MAX.alike)])];
}
