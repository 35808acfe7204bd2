import { topicIndex } from "../../core/capture/capture.js";
import { isFilable, topicAmong } from "../../core/capture/topic-names.js";
import { topicProperty } from "../../core/capture/topic-property.js";
import type { Plan } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { sentences } from "../../core/i18n.js";
import type { LinkResolver } from "../../core/links/resolver.js";
import { linkTo } from "../../core/links/write-link.js";
import { newSince, notesOfTopic, updateNewSince } from "../../core/memory/new-since.js";
import { topicName } from "../../core/memory/remember.js";
import { understandingIn } from "../../core/memory/understanding.js";
import { readProperties } from "../../core/notes/properties.js";
import { linesOf, spliceLines } from "../../core/text/lines.js";
import { fileNameOf, foldersAbove, isWithin, type VaultPath } from "../../core/vault/paths.js";
import { isPrivate } from "../../core/vault/private-folders.js";
import type { ChangeContext } from "../../kernel/writes/change-type.js";
import { readTopic, requireTopic, type Topic, topicNames } from "./find-topic.js";
import { joinNotes } from "./join-notes.js";
import { topicMessages } from "./messages.js";
import { keepPrivate, type Moves } from "./protect.js";
import { setTopic } from "./refile.js";
import { freePaths, type LinkIndex, relocate } from "./relocate.js";

export async function planRename(context: ChangeContext, links: LinkIndex, old: string, given: string): Promise<Plan> {
  const { overlay, layout } = context;
  const [from, name] = [await requireTopic(context, old), topicName(given)];
  const others = (await topicNames(context)).filter((each) => each !== from.name);
  const rival = topicAmong(others, name);
  if (rival !== undefined) throw new NotewellError("conflict", topicMessages.nameTaken({ name: rival }));
  const isInOrder = !from.index || layout.kindOf(from.index) === "topic";
  if (name === from.name && isInOrder) {
    return { summary: "Rename a topic", message: topicMessages.alreadyNamed({ name }) };
  }

  const to = await readTopic(context, name);
  const [plain, marked] = layout.topicIndexes(name);
  const index = (await context.resolver()).named(plain).every((each) => each === from.index) ? plain : marked;
  const moves = name === from.name ? new Map<VaultPath, VaultPath>() : filesInto(context, from, to);
  if (from.index) moves.set(from.index, index);
  const { resolver, linksLeft } = await relocate(context, links, moves);
  const text = from.index && (await overlay.textIfAny(index));
  if (text) {
    await overlay.write(index, withTitle(text, from.name, name));
    await pointAt(context, resolver, index, moves);
  }
  const hidden = await keepPrivate(context, placesOf(from, to, moves));
  return {
    summary: namesPrivate(context, from, to) ? "Rename a topic" : `Rename the topic ${from.name} to ${name}`,
    message: sentences(topicMessages.renamed({ from: from.name, to: name }), hidden, linksLeft),
  };
}

export async function planMerge(context: ChangeContext, links: LinkIndex, old: string, given: string): Promise<Plan> {
  const { overlay, layout } = context;
  const [from, into] = [await requireTopic(context, old), await requireTopic(context, given)];
  if (from.name === into.name) throw new NotewellError("invalid", topicMessages.sameTopic({ from: old, into: given }));
  const index = into.index ?? (await topicIndex(context, await context.resolver(), into.name));
  const moves = filesInto(context, from, into);
  const arrivals = [...moves.values()].filter((path) => isFilable(layout, path));
  const residents = await notesOfTopic(context, index);
  if (from.index) moves.set(from.index, index);
  const { resolver, linksLeft } = await relocate(context, links, moves, from.index);

  const [kept, absorbed] = [(await overlay.text(index))!, (from.index && (await overlay.text(from.index))) ?? ""];
  await overlay.write(index, joinNotes(kept, absorbed, from.name));
  if (from.index) await overlay.write(from.index, undefined);
  await pointAt(context, resolver, index, moves);
  // Whichever summary remains has taken in only the notes of its own topic.
  const unread = (understandingIn(kept) ? arrivals : residents).map((path) => linkTo(path, resolver));
  await updateNewSince(context, index, { added: [...unread, ...newSince(absorbed)] });
  const hidden = await keepPrivate(context, placesOf(from, into, moves));
  return {
    summary: namesPrivate(context, from, into) ? "Merge two topics" : `Merge the topic ${from.name} into ${into.name}`,
    message: sentences(
      topicMessages.merged({ from: from.name, into: into.name, count: arrivals.length }),
      hidden,
      linksLeft,
    ),
  };
}

const inside = (from: Topic, to: Topic, path: string) =>
  `${to.folder}/${isWithin(path, from.folder) ? path.slice(from.folder.length + 1) : fileNameOf(path)}`;

/** No file may take a path at which it would become the topic's own note. */
function filesInto({ layout }: ChangeContext, from: Topic, to: Topic): Moves {
  return freePaths(
    from.files.map((path) => [path, inside(from, to, path)]),
    [...to.files, ...layout.topicIndexes(to.name)],
  );
}

/** Every folder and file of the topic with its new place, outermost first. */
function placesOf(from: Topic, to: Topic, moves: Moves): [string, string][] {
  const below = new Set(from.files.flatMap(foldersAbove).filter((folder) => folder.startsWith(`${from.folder}/`)));
  return [
    [from.folder, to.folder],
    ...[...below].map((folder): [string, string] => [folder, inside(from, to, folder)]),
    ...moves,
  ];
}

const namesPrivate = ({ settings }: ChangeContext, ...topics: Topic[]) =>
  topics.some(({ folder, index = folder }) => isPrivate(settings, index));

/** Writes the moved notes' `topic` properties afresh, since a link's label may still give the old name. */
async function pointAt(context: ChangeContext, resolver: LinkResolver, index: VaultPath, moves: Moves): Promise<void> {
  const { overlay, layout } = context;
  for (const path of [...moves.values()].filter((each) => isFilable(layout, each))) {
    const named = topicProperty(layout, resolver, path, (await overlay.textIfAny(path)) ?? "").index;
    if (named === index) await setTopic(context, resolver, path, index);
  }
}

/** Only the title that Notewell wrote is changed. */
function withTitle(note: string, old: string, name: string): string {
  const lines = linesOf(note);
  const at = readProperties(lines).lineCount;
  return lines[at] === `# ${old}` ? spliceLines(note, at, at + 1, `# ${name}\n`) : note;
}
