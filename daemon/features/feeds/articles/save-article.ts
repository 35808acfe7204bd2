import { asLiteral } from "../../../core/safety/literal.js";
import { safeFileName, type VaultPath } from "../../../core/vault/paths.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { filingFor } from "../../vault/index.js";
import { feedChange } from "../changes.js";
import type { FeedsDeps } from "../deps.js";
import { nearNotesFinder } from "../digest/near-notes.js";
import { MAX, SCORE } from "../digest/ranking.js";
import { wordsOfItem } from "../digest/score-items.js";
import type { Article } from "../item.js";

interface SaveOptions {
  address: string;
  feed?: string | undefined;
  foundBy?: string;
  /** The topic that the user chose. */
  topic?: string | undefined;
  fallbackTopic?: string | undefined;
  related?: VaultPath[];
  comments?: VaultPath[];
}

/** Files an article, and links it with the notes that it relates to. */
export async function saveArticle(
  { index, writes }: Pick<FeedsDeps, "index" | "writes">,
  view: VaultView,
  article: Article,
  options: SaveOptions,
) {
  const { address, feed, foundBy, fallbackTopic = "", comments = [] } = options;
  const words = wordsOfItem(article);
  // The text is escaped, so that its tags and links cannot choose a topic.
  const filing = await filingFor(index, asLiteral(words), options.topic);
  const notesNear = await nearNotesFinder(index, view);
  const near = await notesNear(words);
  const close = near.flatMap(({ note, fit }) => (fit >= SCORE.worth && !comments.includes(note.path) ? note.path : []));
  const related = [...new Set([...(options.related ?? []), ...close])].slice(0, MAX.notes);
  const topic =
    filing.topic ??
    related.map((path) => view.layout.topicOf(path)).find(Boolean) ??
    (safeFileName(fallbackTopic) || undefined);
  const { title, markdown, author, published } = article;
  const reply = await writes.submit(feedChange, {
    asked: { command: "keep", title, address, markdown, author, published, feed, foundBy, topic, related, comments },
  });
  return { reply, related };
}
