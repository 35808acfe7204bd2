import { isFilable, topicKey, topicsOf } from "../../core/capture/topic-names.js";
import { namedAmong, newSince } from "../../core/memory/new-since.js";
import { isPrivate } from "../../core/vault/private-folders.js";
import type { ListedTopic } from "./api.js";
import type { TopicsDeps } from "./deps.js";
import { summaryDay } from "./outdated-lists.js";

export async function listTopics({ index, history, openView }: TopicsDeps): Promise<ListedTopic[]> {
  const view = openView();
  const [{ layout }, overlay] = [view, view.overlay()];
  const filed = await index.ownNotes(layout.topics);
  const paths = filed.map(({ path }) => path);
  const names = topicsOf(layout, paths).sort((a, b) => topicKey(a).localeCompare(topicKey(b)) || a.localeCompare(b));
  const topics: ListedTopic[] = [];
  for (const name of names) {
    const own = filed.filter(({ path }) => layout.topicOf(path) === name);
    const path = own.find((note) => layout.kindOf(note.path) === "topic")?.path;
    const text = (path && (await overlay.readable(path))) ?? "";
    const notes = own.filter((note) => isFilable(layout, note.path));
    const articles = notes.filter((note) => note.isUntrusted || layout.kindOf(note.path) === "article").length;
    topics.push({
      name,
      path,
      thoughts: notes.length - articles,
      articles,
      summarised: path && (await summaryDay(history, path, text)),
      newNotes: namedAmong(
        notes.map((note) => note.path),
        newSince(text),
      ),
      isPrivate: isPrivate(view.settings, `${layout.topics}/${name}`),
      sameAs: names.filter((other) => other !== name && topicKey(other) === topicKey(name)),
    });
  }
  return topics;
}
