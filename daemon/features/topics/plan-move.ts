import { topicIndex } from "../../core/capture/capture.js";
import { isFilable, topicKey } from "../../core/capture/topic-names.js";
import type { Plan } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { sentences } from "../../core/i18n.js";
import { topicName } from "../../core/memory/remember.js";
import { isUntrusted, readProperties } from "../../core/notes/properties.js";
import { linesOf } from "../../core/text/lines.js";
import { excerpt } from "../../core/text/script.js";
import { fileNameOf, noteNameOf, type VaultPath } from "../../core/vault/paths.js";
import { isPrivate, namesNote } from "../../core/vault/private-folders.js";
import type { ChangeContext } from "../../kernel/writes/change-type.js";
import { existingName } from "./find-topic.js";
import { topicMessages } from "./messages.js";
import { keepPrivate } from "./protect.js";
import { relist, setTopic, writableIndexes } from "./refile.js";
import { freePaths, type LinkIndex, relocate } from "./relocate.js";

const INBOX = ["inbox", "收件箱"];

/** Moves a thought or a kept article to a topic, or out of its topic. */
export async function planMove(
  context: ChangeContext,
  links: LinkIndex,
  path: VaultPath,
  given: string,
): Promise<Plan> {
  const { overlay, layout, settings } = context;
  const text = isFilable(layout, path) ? await overlay.readable(path) : undefined;
  if (text === undefined) throw new NotewellError("invalid", topicMessages.notFilable({ path }));
  const topic =
    (await existingName(context, given)) ?? (INBOX.includes(topicKey(given)) ? undefined : topicName(given));
  if (topic === layout.topicOf(path)) return { summary: "Move a note", message: topicMessages.alreadyThere({ path }) };

  const isArticle = layout.kindOf(path) === "article" || isUntrusted(readProperties(linesOf(text)));
  const forThoughts = topic === undefined ? layout.inbox : `${layout.topics}/${topic}`;
  const folder = isArticle ? layout.articlesOf(topic) : forThoughts;
  const taken = [...(await overlay.filesIn(folder)), ...(topic === undefined ? [] : layout.topicIndexes(topic))];
  const moves = freePaths([[path, `${folder}/${fileNameOf(path)}`]], taken);
  const target = moves.get(path)!;

  const { resolver, linksLeft } = await relocate(context, links, moves);
  const index = topic === undefined ? undefined : await topicIndex(context, resolver, topic);
  const isSet = await setTopic(context, resolver, target, index);
  await relist(context, resolver, [target], index, await writableIndexes(context));

  // As with a note that is dragged, only one that is private by its own name stays private outside its folder.
  const isNamed = settings.privateFolders.some((place) => namesNote(place, path));
  const hidden = isNamed ? await keepPrivate(context, moves) : undefined;
  const [wasPrivate, isNowPrivate] = [isPrivate(settings, path), isNamed || isPrivate(settings, target)];
  const named = `Move ${excerpt(noteNameOf(path), 45)} to ${topic ?? "the Inbox"}`;
  return {
    summary: wasPrivate || isNowPrivate ? "Move a note to another topic" : named,
    message: sentences(
      topicMessages.moved({ path: target }),
      !isSet && topicMessages.propertyLeft(),
      hidden,
      wasPrivate && !isNowPrivate && topicMessages.noLongerPrivate(),
      linksLeft,
    ),
  };
}
