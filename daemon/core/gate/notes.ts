import { bookNotes, freePath, topicIndex } from "../capture/capture.js";
import { linkBack } from "../links/link-back.js";
import { canBeLinked, linkTo } from "../links/write-link.js";
import { notesOfTopic, updateNewSince } from "../memory/new-since.js";
import { asOfLine, OUTSIDE_SOURCE, understandingIn, withUnderstanding } from "../memory/understanding.js";
import { localDate, localDateTime } from "../notes/dates.js";
import { isUntrusted, readProperties, writeProperties } from "../notes/properties.js";
import { withProperties } from "../notes/with-properties.js";
import { linkable, wordsForName } from "../changes/exposure.js";
import { inertMarkdown } from "../safety/inert-markdown.js";
import { linkToSkill } from "../skills/skill.js";
import { shortHash } from "../text/hash.js";
import { linesOf } from "../text/lines.js";
import { excerpt } from "../text/script.js";
import { isWithin, noteNameOf, safeFileName, type VaultPath } from "../vault/paths.js";
import { isPrivate } from "../vault/private-folders.js";
import { gateMessages } from "./messages.js";
import type { ProposalOf } from "./proposal.js";
import { appearsIn, keyWords } from "./wording.js";
import { type GateContext, type Effect, refuse, requireSafe } from "./context.js";
import { cite, type VerifiedQuote, verifyQuotes } from "./evidence.js";
import { requireSupport } from "./support.js";

export const MAX_SUMMARY = { sentences: 5, characters: 300 };
/** A sentence rests on an article if it has this many key words that are there and not in what it cites. */
const MIN_BORROWED_WORDS = 3;

export async function setUnderstanding(
  gate: GateContext,
  { path: given, base, sentences, skill, read = [], kept = [] }: ProposalOf<"understanding">,
): Promise<Effect> {
  const { overlay, layout } = gate;
  const isMemory = !skill && layout.kindOf(given) === "memory";
  if (!isMemory && layout.kindOf(given) !== "topic") refuse(gateMessages.notATopic({ path: given }));
  const path = skill ? await topicIndex(gate, await gate.lookups.resolver(), layout.topicOf(given)!) : given;
  const text = (await overlay.text(path)) ?? refuse(gateMessages.gone({ path }), "outdated");
  const old = understandingIn(text);
  if ((old?.sentences ?? []).join("\n") !== base.join("\n")) {
    refuse(gateMessages.summaryChanged({ path }), "outdated");
  }
  if (
    kept.length + sentences.length > MAX_SUMMARY.sentences ||
    sentences.some((each) => each.text.length > MAX_SUMMARY.characters)
  ) {
    refuse(gateMessages.notShort());
  }
  const notes = isMemory ? [] : await openNotesOf(gate, path);
  const articles = await outsideWords(
    gate,
    notes.filter((each) => read.includes(each)),
  );
  const lines = base.filter((line) => kept.includes(line));
  for (const sentence of sentences) {
    requireSafe(sentence.text);
    const isOfTopic = (cited: string) =>
      isMemory
        ? cited === path
        : cited !== path && (skill !== undefined || layout.topicOf(cited) === layout.topicOf(path));
    if (
      sentence.evidence.length === 0 ||
      !sentence.evidence.every((each) => isOfTopic(each.path) && Boolean(each.block) === isMemory)
    ) {
      refuse(skill ? gateMessages.mustCiteOtherNotes() : gateMessages.mustCiteOwnEntries());
    }
    const citations = await verifyQuotes(gate, sentence.evidence);
    requireSupport(sentence.text, citations);
    lines.push(
      [
        inertMarkdown(excerpt(sentence.text, MAX_SUMMARY.characters)),
        ...new Set(citations.map((each) => cite(each, each.isUntrusted ? OUTSIDE_SOURCE : "↗"))),
        ...uncitedSource(sentence.text, citations, articles),
      ].join(" "),
    );
  }
  if (!isMemory && lines.length > 0) lines.push(asOfLine(localDate(gate.date), skill));
  await overlay.write(path, withUnderstanding(text, lines));
  if (!isMemory) {
    // Learning reads a whole topic, so a note that it has not read arrived while the summary was being written.
    const late = skill || read.length === 0 ? [] : notes.filter((each) => !read.includes(each));
    const resolver = await gate.lookups.resolver();
    await updateNewSince(gate, path, { takenIn: read, added: late.map((each) => linkTo(each, resolver)) });
  }
  return {
    summary: `${skill ? `Run ${skill}: sum` : "Sum"} up ${noteNameOf(path)}`,
    subject: `understanding ${noteNameOf(path)}`,
    text: sentences.map((each) => each.text).join(" "),
    review: old && !old.isUnedited ? gateMessages.summaryEdited() : undefined,
  };
}

async function openNotesOf(gate: GateContext, index: VaultPath): Promise<VaultPath[]> {
  const notes = await linkable(gate, await notesOfTopic(gate, index));
  return notes.filter((path) => !isPrivate(gate.settings, path));
}

/** The key words of those notes that hold outside text, by the link that cites each. */
async function outsideWords({ overlay, lookups }: GateContext, notes: VaultPath[]): Promise<Map<string, Set<string>>> {
  const words = new Map<string, Set<string>>();
  for (const path of notes) {
    const text = (await overlay.readable(path)) ?? "";
    if (!isUntrusted(readProperties(linesOf(text)))) continue;
    const link = linkTo(path, await lookups.resolver());
    words.set(cite({ link }, OUTSIDE_SOURCE), keyWords(text));
  }
  return words;
}

/** A model may take words from an article and cite only a thought. The sentence must be marked as outside text even so. */
function uncitedSource(sentence: string, citations: VerifiedQuote[], articles: Map<string, Set<string>>): string[] {
  if (articles.size === 0 || citations.some((each) => each.isUntrusted)) return [];
  const cited = keyWords(citations.map(({ context }) => context).join("\n"));
  const others = [...keyWords(sentence)].filter((word) => !cited.has(word));
  const lenders = [...articles].filter(
    ([, words]) => others.filter((word) => words.has(word)).length >= MIN_BORROWED_WORDS,
  );
  return lenders.slice(0, 1).map(([link]) => link);
}

/** Files a captured thought. Its text is kept byte for byte, and everything new goes into its properties. */
export async function fileThoughtNote(gate: GateContext, proposed: ProposalOf<"filing">): Promise<Effect> {
  const { overlay, layout, lookups } = gate;
  const { path, facts, opinions } = proposed;
  if (layout.kindOf(path) !== "thought") refuse(gateMessages.notAThought({ path }));
  const text = await overlay.text(path);
  if (text === undefined || shortHash(text) !== proposed.base) refuse(gateMessages.changed({ name: path }), "outdated");
  requireSafe(proposed.topic ?? "", ...facts, ...opinions);
  const forged = [...facts, ...opinions].find((quote) => !appearsIn(quote, text));
  if (forged !== undefined) refuse(gateMessages.notInThought({ quote: excerpt(forged, 60) }));

  const resolver = await lookups.resolver();
  const wanted = isWithin(path, layout.inbox) ? safeFileName(proposed.topic ?? "") : "";
  const topic = wanted === "" ? undefined : await topicIndex(gate, resolver, wanted);
  const known = proposed.mentions.filter(
    (each) => canBeLinked(each) && each !== path && each !== topic && resolver.named(each).includes(each),
  );
  const mentions = [...(await linkable(gate, known)), ...(await bookNotes(gate, proposed.newBooks))];
  const target = topic ? `${layout.topics}/${layout.topicOf(topic)}/${noteNameOf(path)}.md` : path;
  if (target !== path && (await overlay.bytes(target))) refuse(gateMessages.pathTaken({ path: target }));
  const links = mentions.map((each) => linkTo(each, resolver));
  const filed = withProperties(text, {
    topic: topic && linkTo(topic, resolver),
    [/^mentions:/m.test(text) ? "related" : "mentions"]: links,
    facts,
    opinions,
  });
  await overlay.write(path, undefined);
  await overlay.write(target, filed);
  const isUnique = resolver.named(path).every((each) => each === path);
  for (const linked of canBeLinked(target) ? [...(topic ? [topic] : []), ...mentions] : []) {
    await linkBack(gate, linked, isUnique ? linkTo(path, resolver) : linkTo(target, resolver));
  }
  const name = excerpt(noteNameOf(path), 45);
  return {
    summary: topic ? `File ${name} under ${layout.topicOf(topic)}` : `Link and sort ${name}`,
    subject: "filing",
    text: noteNameOf(path),
  };
}

/** Saves a skill run's output. A run can only create a new note, and only in `Output/`. */
export async function addOutput(
  gate: GateContext,
  { skill, title, text }: ProposalOf<"output">,
  citations: VerifiedQuote[],
): Promise<Effect> {
  const { overlay, layout, date, lookups } = gate;
  requireSafe(title, text);
  if (text.trim() === "") refuse(gateMessages.empty());
  if (citations.length === 0) refuse(gateMessages.noEvidence());
  const path = await freePath(
    gate,
    await lookups.resolver(),
    layout.output,
    `${localDate(date)} ${(await wordsForName(gate, layout.output, title, safeFileName(skill))) || safeFileName(skill)}`,
  );
  const sources = [...new Set(citations.map(({ link }) => link))].filter((link) => !link.startsWith("[[#"));
  const properties = writeProperties({
    date: localDateTime(date),
    skill: linkToSkill(skill),
    sources,
    notewell: "untrusted",
  });
  await overlay.write(path, `${properties}${inertMarkdown(text.trim(), "links")}\n`);
  for (const source of new Set(citations.map((each) => each.source))) {
    if (["thought", "topic", "book", "article"].includes(layout.kindOf(source))) {
      await linkBack(gate, source, `[[${noteNameOf(path)}]]`);
    }
  }
  return {
    summary: `Run ${skill}: ${excerpt(title, 45)}`,
    subject: `output ${skill}`,
    text: `${noteNameOf(path)} ${shortHash(text)}`,
  };
}
