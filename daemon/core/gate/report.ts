import { freePath, topicIndex } from "../capture/capture.js";
import { linkable, wordsForName } from "../changes/exposure.js";
import { type Language, render } from "../i18n.js";
import { linkBack } from "../links/link-back.js";
import { linkTo } from "../links/write-link.js";
import { updateNewSince } from "../memory/new-since.js";
import { localDate, localDateTime } from "../notes/dates.js";
import { writeProperties } from "../notes/properties.js";
import { asLiteral, webLink } from "../safety/literal.js";
import { linkToSkill } from "../skills/skill.js";
import { siteOf, webAddress } from "../text/address.js";
import { shortHash } from "../text/hash.js";
import { excerpt } from "../text/script.js";
import { isHidden, noteNameOf, safeFileName, type VaultPath } from "../vault/paths.js";
import { isPrivate } from "../vault/private-folders.js";
import { type Effect, type GateContext, refuse, requireSafe } from "./context.js";
import { aboutArticle, type CheckedFinding, checkFinding, quoteAsProse } from "./findings.js";
import { gateMessages } from "./messages.js";
import type { ProposalOf, Report } from "./proposal.js";
import { reportMessages, reportWords } from "./report-messages.js";
import { comparable } from "./wording.js";

export const MAX_FINDINGS = 30;

/**
 * Saves a research report beside its topic's articles, where nothing takes it for a thought of the user's. Code writes
 * every word of it but the claims.
 */
export async function addReport(
  gate: GateContext,
  { skill, title: subject }: ProposalOf<"output">,
  { topic, language, findings, sources }: Report,
): Promise<Effect> {
  const { overlay, layout, date } = gate;
  requireSafe(subject, topic);
  if (findings.length === 0) refuse(gateMessages.empty());
  if (findings.length > MAX_FINDINGS) refuse(reportMessages.tooMany({ max: MAX_FINDINGS }));
  if (topic === "" || topic !== safeFileName(topic)) refuse(reportMessages.badTopic({ topic }));
  const checked: CheckedFinding[] = [];
  for (const finding of findings) checked.push(await checkFinding(gate, finding));

  const resolver = await gate.lookups.resolver();
  const index = await topicIndex(gate, resolver, topic);
  const folder = layout.articlesOf(layout.topicOf(index));
  const titleOf = (words: string) => render(reportWords.title({ subject: words }), language);
  const name = await wordsForName(gate, folder, titleOf(excerpt(subject, 50)), "Research");
  const path = await freePath(gate, resolver, folder, `${localDate(date)} ${name}`);
  const cited = new Set(checked.flatMap(({ citations }) => citations.map(({ source }) => source)));
  const listed = await sourceLines(gate, [...new Set([...cited, ...sources])], cited, language);
  const blocks = [
    `# ${asLiteral(titleOf(subject))}`,
    render(reportWords.tally({ findings: checked.length, sources: cited.size }), language),
    ...sections(checked, language),
    `## ${render(reportWords.sources(), language)}`,
    listed.join("\n"),
  ];
  const properties = writeProperties({
    date: localDateTime(date),
    skill: linkToSkill(skill),
    topic: linkTo(index, resolver),
    notewell: "untrusted",
  });
  await overlay.write(path, `${properties}${blocks.join("\n\n")}\n`);
  for (const target of [index, ...cited]) await linkBack(gate, target, linkTo(path, resolver));
  await updateNewSince(gate, index, { takenIn: [path] });
  return {
    summary: `Run ${skill}: ${excerpt(name, 45)}`,
    subject: `output ${skill}`,
    text: `${noteNameOf(path)} ${shortHash(...findings.map(({ claim }) => claim))}`,
  };
}

function sections(findings: CheckedFinding[], language: Language): string[] {
  return (["new", "conflicts", "agrees"] as const).flatMap((relation) => {
    const lines = findings
      .filter(({ held }) => (held?.relation ?? "new") === relation)
      .flatMap((finding) => findingLines(finding, language));
    if (lines.length === 0 && relation !== "new") return [];
    return [
      `## ${render(reportWords[relation](), language)}`,
      lines.join("\n") || render(reportWords.nothingNew(), language),
    ];
  });
}

/** A quote shares a line with its link, so that it is hidden from agents if its note is made private later. */
function findingLines({ claim, citations, held }: CheckedFinding, language: Language): string[] {
  const quoted = (quote: string) => `“${asLiteral(quoteAsProse(quote)).trim()}”`;
  const quotes = citations.map(({ quote, link }) => `${quoted(quote)} ${link}`);
  const isQuote = citations.length === 1 && comparable(claim) === comparable(quoteAsProse(citations[0]!.quote));
  const known =
    held &&
    (citations.some(({ source }) => source === held.source)
      ? reportWords.keptBefore({ link: held.link })
      : reportWords.held({ quote: quoted(held.quote), link: held.link }));
  return [
    ...(isQuote ? [`- ${quotes[0]}`] : [`- ${asLiteral(claim).trim()}`, ...quotes.map((line) => `\t- ${line}`)]),
    ...(known ? [`\t- ${render(known, language)}`] : []),
  ];
}

async function sourceLines(gate: GateContext, paths: VaultPath[], cited: Set<VaultPath>, language: Language) {
  const open = paths.filter((path) => !isHidden(path) && !isPrivate(gate.settings, path));
  const lines: string[] = [];
  for (const path of await linkable(gate, open)) {
    const { address = "", author, published } = aboutArticle(path, (await gate.overlay.readable(path)) ?? "");
    if (!webAddress(address)) continue;
    const remarks = [author, published, !cited.has(path) && render(reportWords.notCited(), language)];
    const links = [linkTo(path, await gate.lookups.resolver()), webLink(siteOf(address), address)];
    lines.push(`- ${[...links, ...remarks.flatMap((each) => (each ? asLiteral(each) : []))].join(" · ")}`);
  }
  return lines;
}
