import { MEMORY_SUBJECT, type Plan, type Planning } from "../changes/plan.js";
import { sentences, type DisplayText, type Message } from "../i18n.js";
import { LIMITS } from "../limits.js";
import type { LinkResolver } from "../links/resolver.js";
import { linkTo } from "../links/write-link.js";
import { localDate } from "../notes/dates.js";
import { readsAs } from "../notes/reads-as.js";
import { linkable } from "../changes/exposure.js";
import { NotewellError } from "../errors.js";
import type { Project } from "../projects/project.js";
import { redactedExcerpt } from "../safety/secrets.js";
import { requireNoKey } from "../safety/typed-keys.js";
import { cleanText } from "../text/lines.js";
import { excerpt } from "../text/script.js";
import { isNotePath, safeFileName, toVaultPath } from "../vault/paths.js";
import { isPrivate } from "../vault/private-folders.js";
import { isOwnWord, TOLD_DIRECTLY, writeEntry } from "./entry.js";
import { idOf, Memories, type Memory } from "./memories.js";
import { memoryMessages } from "./messages.js";

interface RememberRequest {
  text: string;
  /** True if the memory is about the user, and so belongs in USER.md. */
  user?: boolean | undefined;
  /** The long-term note to write the memory to, in place of an always-loaded one. */
  topic?: string | undefined;
  /** The note that the words were taken from. */
  source?: string | undefined;
}

const PREFIX = "m-";

/** A memory is named after the change that made it, so either id leads to the other. */
export const memoryIdOf = (change: string) => PREFIX + change;
export const changeIdOf = (memory: string) => memory.replace(/^\^?(m-)?/, "");

const comparable = (text: string) => text.normalize("NFC").replace(/\s+/g, " ").trim();

const turnLinksIn = (origin = "") => origin.match(/\[\[[^[\]\n]*#\^t-[^[\]\n]*\]\]/g) ?? [];

/**
 * Whether the memory comes from a conversation, an import or an agent's claim. A rewind or an undone import could
 * remove such a memory.
 */
export const isSecondHand = ({ origin = "" }: Memory) =>
  !origin.startsWith(TOLD_DIRECTLY) &&
  (turnLinksIn(origin).length > 0 || isOwnWord(origin) || origin.startsWith("imported from"));

export function validateMemory({ text, user, topic, source }: RememberRequest): void {
  if ([...text].length > LIMITS.memoryCharacters) {
    throw new NotewellError("too-large", memoryMessages.tooLong({ max: LIMITS.memoryCharacters }));
  }
  requireNoKey(text, topic);
  if (source !== undefined) toVaultPath(source);
  if (topic !== undefined) topicName(topic);
  if (topic !== undefined && user) {
    throw new NotewellError("invalid", memoryMessages.userOrTopic());
  }
}

/** A link to the source note, if the words really are in it. Otherwise the memory counts as told directly. */
async function originOf(
  planning: Planning,
  { text, source }: RememberRequest,
  resolver: () => Promise<LinkResolver>,
): Promise<string | undefined> {
  const path = toVaultPath(source ?? "");
  // The user agreed to share these words, but not the name of a note that is private or kept out of git.
  const isOpen =
    isNotePath(path) && !isPrivate(planning.settings, path) && (await linkable(planning, [path])).length > 0;
  const note = isOpen ? await planning.overlay.readable(path) : undefined;
  const isThere = note !== undefined && (comparable(note).includes(comparable(text)) || readsAs(note, text));
  return isThere ? linkTo(path, await resolver()) : undefined;
}

export async function planRemember(
  planning: Planning,
  told: RememberRequest & { project?: Project | undefined },
  resolver: () => Promise<LinkResolver>,
): Promise<Plan> {
  const { id, date, overlay, layout } = planning;
  const memories = new Memories(overlay, layout);
  const text = cleanText(told.text).trim();
  const summary = `Remember: ${redactedExcerpt(text, 60)}`;
  const path = await (told.project
    ? memories.noteFor(told.project)
    : memories.noteNamed(told.topic === undefined ? (told.user ? "USER" : "MEMORY") : topicName(told.topic)));
  // The same words in another scope are another memory, and restating them here must not take it from there.
  const known = (await (told.project ? memories.holdingIn(told.project) : memories.all())).find(
    (memory) =>
      (memory.path === path || !memory.project === !told.project) &&
      memory.id?.startsWith(PREFIX) &&
      comparable(memory.text) === comparable(text),
  );
  if (known?.path === path && !isSecondHand(known)) {
    overlay.discard();
    return {
      summary,
      message: memoryMessages.alreadyRemembered({ path, id: known.id! }),
      doneBy: changeIdOf(known.id!),
    };
  }
  // The user has stated a known memory again, so rewrite it in the requested note, as told directly.
  if (known) await memories.remove(known);

  const memory = memoryIdOf(id);
  const earlier = turnLinksIn(known?.origin).join(" ");
  const origin = (await originOf(planning, told, resolver)) ?? (earlier ? `${TOLD_DIRECTLY}, ${earlier}` : undefined);
  await memories.add(path, [writeEntry({ text, date: localDate(date), id: memory, ...(origin && { origin }) })]);
  const moved = await memories.enforceLimits(memory);
  const tooLong = moved.find((each) => each.id === memory);
  const where = tooLong
    ? memoryMessages.rememberedElsewhere({ path: tooLong.path, id: memory, wanted: path })
    : memoryMessages.remembered({ path, id: memory });
  const message = sentences(where, describeMoves(moved.filter((each) => each !== tooLong)));
  return { summary, message, lesson: { subject: MEMORY_SUBJECT, text, evidence: origin } };
}

export async function planForget({ overlay, layout }: Planning, id: string): Promise<Plan> {
  const memories = new Memories(overlay, layout);
  const found = [...(await memories.all()), ...(await memories.superseded())].filter(
    (memory) => changeIdOf(idOf(memory)) === changeIdOf(id),
  );
  if (!found[0]) {
    throw new NotewellError("not-found", memoryMessages.notFound({ id: excerpt(id, 40), folder: layout.memory }));
  }
  for (const memory of found) await memories.remove(memory);
  const words = excerpt(found[0].text, 60);
  const moves = describeMoves(await memories.enforceLimits());
  return { summary: `Forget: ${words}`, message: sentences(memoryMessages.forgot({ words }), moves) };
}

export function topicName(given: string): string {
  const name = safeFileName(given);
  if (name === "") {
    throw new NotewellError("invalid", memoryMessages.badTopic({ topic: excerpt(given, 40) }));
  }
  return name;
}

export function describeMoves(moved: Memory[]): Message | undefined {
  if (moved.length === 0) return undefined;
  const paths: DisplayText[] = [...new Set(moved.map(({ path }) => path))];
  const places = paths.reduce((first, second) => memoryMessages.and({ first, second }));
  return memoryMessages.moved({ items: moved.length, places });
}
