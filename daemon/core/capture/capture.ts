import type { Plan, Planning } from "../changes/plan.js";
import { sentences } from "../i18n.js";
import { typedAddresses } from "../text/typed-addresses.js";
import { linkBack } from "../links/link-back.js";
import type { LinkResolver } from "../links/resolver.js";
import { canBeLinked, linkTo } from "../links/write-link.js";
import { localDate, localDateTime } from "../notes/dates.js";
import { plainText } from "../notes/plain-text.js";
import { writeProperties } from "../notes/properties.js";
import { linkable, wordsForName } from "../changes/exposure.js";
import { PrivacyPolicy, PRIVATE_NOTE } from "../privacy/policy.js";
import { redact, redactedExcerpt } from "../safety/secrets.js";
import { excerpt } from "../text/script.js";
import { noteNameOf, safeFileName, type VaultPath } from "../vault/paths.js";
import { isPrivate } from "../vault/private-folders.js";
import { captureMessages } from "./messages.js";
import { addTags, type EarlierThought, earlierThought } from "./same-thought.js";
import { thoughtMark } from "./thought-mark.js";
import { topicAmong, topicKey, topicsOf } from "./topic-names.js";

/** Where a thought belongs, by what the vault holds now. */
export interface Filing {
  /** Absent if no topic clearly fits. */
  topic?: string;
  mentions: VaultPath[];
  /** Titles that have no note yet. */
  newBooks: string[];
  /** The earlier thoughts that it may repeat. The author of the thought may be told of any of them. */
  alike?: VaultPath[];
}

/** The thought is the whole body of a new note, untouched. Its date and links go in the properties above it. */
export async function planCapture(
  planning: Planning,
  resolver: LinkResolver,
  text: string,
  filing: Filing,
  agent?: string,
  /** The words are someone else's, so nothing is learned from them without review. */
  isForwarded = false,
): Promise<Plan & { repeats?: VaultPath }> {
  const { date, overlay, layout } = planning;
  const earlier = await earlierThought(planning, text, filing.alike ?? []);
  const [first] = earlier ? await linkable(planning, [earlier.path].filter(canBeLinked)) : [];
  if (earlier?.isSame && (earlier.newTags.length === 0 || (first && (await addTags(planning, earlier))))) {
    return planRepeat(planning, earlier, filing);
  }
  const topic = filing.topic === undefined ? undefined : await topicIndex(planning, resolver, filing.topic);
  const mentions = [
    ...(await linkable(
      planning,
      filing.mentions.filter((path) => canBeLinked(path) && path !== topic),
    )),
    ...(await bookNotes(planning, filing.newBooks)),
  ];
  const folder = topic === undefined ? layout.inbox : `${layout.topics}/${layout.topicOf(topic)}`;
  // Mask links to private notes now, because they could not be recognised once the file name has lost their markup.
  const policy = new PrivacyPolicy(
    planning.settings,
    filing.mentions.filter((each) => isPrivate(planning.settings, each)),
    () => false,
  );
  const opening = excerpt(
    plainText(policy.mask(redact(typedAddresses(text).comment || text)).replaceAll(PRIVATE_NOTE, "")),
    40,
  );
  const path = await freePath(
    planning,
    resolver,
    folder,
    `${localDate(date)} ${await wordsForName(planning, folder, opening, "Thought")}`.trim(),
  );

  // Even a masked link would tell an agent that a private note says much the same.
  const showsPrivate = (other: VaultPath) => isPrivate(planning.settings, other) && !isPrivate(planning.settings, path);
  const properties = writeProperties({
    date: localDateTime(date),
    agent,
    ...(topic === undefined && thoughtMark(text)),
    ...(isForwarded && { notewell: "untrusted" }),
    ...(topic && { topic: linkTo(topic, resolver) }),
    ...(mentions.length > 0 && { mentions: mentions.map((each) => linkTo(each, resolver)) }),
    similar: first && !showsPrivate(first) ? linkTo(first, resolver) : undefined,
  });
  await overlay.write(path, `${properties}${text}${text.endsWith("\n") ? "" : "\n"}`);
  for (const target of topic ? [topic, ...mentions] : mentions) {
    await linkBack(planning, target, linkTo(path, resolver));
  }

  const where = topic ? captureMessages.captured({ path }) : captureMessages.capturedWithoutTopic({ path });
  const linked = mentions.length > 0 && captureMessages.linked({ notes: mentions.map(noteNameOf) });
  const alike = earlier && captureMessages.nearlyTheSame({ path: earlier.path });
  return { summary: `Capture: ${redactedExcerpt(text, 60)}`, message: sentences(where, linked, alike) };
}

function planRepeat({ layout }: Planning, { path, newTags }: EarlierThought, { topic }: Filing) {
  const isElsewhere = topic !== undefined && topicKey(topic) !== topicKey(layout.topicOf(path) ?? "");
  const message = sentences(
    captureMessages.alreadyCaptured({ path }),
    newTags.length > 0 && captureMessages.tagsAdded({ tags: newTags.map((tag) => `#${tag}`) }),
    isElsewhere && captureMessages.moveToRefile({ topic }),
  );
  return { summary: "Tag a thought that was captured again", message, repeats: path };
}

/** The topic's own note, which is created if it is missing. Any spelling of an existing topic leads to that topic. */
export async function topicIndex(
  { overlay, layout }: Planning,
  resolver: LinkResolver,
  wanted: string,
): Promise<VaultPath> {
  const filed = await overlay.notesIn(layout.topics);
  const topic = topicAmong(topicsOf(layout, filed), wanted) ?? wanted;
  const index = filed.find((path) => layout.topicOf(path) === topic && layout.kindOf(path) === "topic");
  if (index) return index;
  const [plain, marked] = layout.topicIndexes(topic);
  const path = resolver.named(plain).length === 0 ? plain : marked;
  await overlay.write(path, `# ${topic}\n\n## Current understanding\n`);
  return path;
}

export async function bookNotes({ overlay, layout }: Planning, titles: string[]): Promise<VaultPath[]> {
  const paths = new Set<VaultPath>();
  for (const title of titles) {
    const wanted = `${layout.books}/${safeFileName(title)}.md`;
    const existing = (await overlay.notesIn(layout.books)).find((path) => path.toLowerCase() === wanted.toLowerCase());
    if (!existing) await overlay.write(wanted, writeProperties({ title }));
    paths.add(existing ?? wanted);
  }
  return [...paths];
}

export async function freePath(
  { overlay }: Planning,
  resolver: LinkResolver,
  folder: string,
  name: string,
): Promise<VaultPath> {
  for (let attempt = 1; ; attempt++) {
    const path = `${folder}/${name}${attempt === 1 ? "" : ` ${attempt}`}.md`;
    if (resolver.named(path).length === 0 && !(await overlay.bytes(path))) return path;
  }
}
