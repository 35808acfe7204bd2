import { aboutArticle, quoteAsProse } from "../../../core/gate/findings.js";
import type { Evidence, Finding } from "../../../core/gate/proposal.js";
import { asOf } from "../../../core/memory/understanding.js";
import { readProperties } from "../../../core/notes/properties.js";
import { siteOf } from "../../../core/text/address.js";
import { linesOf } from "../../../core/text/lines.js";
import { excerpt } from "../../../core/text/script.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { tagged, underHeadings } from "../../../kernel/model/material.js";
import type { ResearchDeps, SkillCall } from "../deps.js";
import { researchMessages } from "../messages.js";
import { MAX_SOURCES, subjectOf } from "../request.js";
import { heldOn } from "./held.js";
import { bestPassages, bodyOf, passagesOf } from "./passages.js";

/** In reading length. Every later request repeats the material, so this decides what the stage costs. */
const ROOM = { allSources: 32_000, oneSource: 4000, oneHeld: 600 };
const MAX_HELD = 10;

/** What one run was shown, and what it has made of it so far. */
export interface Material {
  sources: VaultPath[];
  /** The sources that the user had kept by themselves, which are therefore not new. */
  keptBefore: Set<VaultPath>;
  /** What a search of the vault must leave out. */
  exclude: VaultPath[];
  /** The model cites a sentence by its label, so it cannot misquote, and pays for no copying. */
  sentences: Map<string, Evidence>;
  understanding: Map<string, string>;
  findings: Map<string, Finding & { isKey: boolean }>;
  keep: string[];
}

export const materials = new WeakMap<SkillCall["run"], Material>();

/** What this run gathered comes first. The topic's other articles, such as those of a run that failed, fill the rest. */
async function readArticles({ index }: ResearchDeps, { run, context }: SkillCall, filed: VaultPath[]) {
  const articles = [];
  for (const path of new Set([
    ...(run.gathered ?? []),
    ...filed.filter((each) => index.layout.kindOf(each) === "article"),
  ])) {
    const note = await context.readNote(path).catch(() => undefined);
    if (note && aboutArticle(path, note.text).address) articles.push(note);
    if (articles.length === MAX_SOURCES) break;
  }
  return articles;
}

export async function readSources(deps: ResearchDeps, call: SkillCall, keywords: string[]): Promise<string> {
  const { run, context } = call;
  if (materials.has(run)) return "You have been given the sources above.";
  const { subject, topic: name } = subjectOf(run);
  const topic = await context.topic(name);
  const articles = await readArticles(deps, call, topic.notes);
  if (articles.length === 0) {
    context.notify(researchMessages.noSources());
    return "There are no sources. Say so, and finish.";
  }
  const sentences = new Map<string, Evidence>();
  const labelled = (prefix: string, path: VaultPath, passages: string[][]) => {
    let count = 0;
    const show = (quote: string) => {
      sentences.set(`${prefix}.${++count}`, { path, quote });
      return `[${prefix}.${count}] ${quoteAsProse(quote)}`;
    };
    return passages.map((passage) => passage.map(show).join(" ")).join("\n");
  };

  const query = [subject, ...keywords].join(" ");
  const room = Math.min(ROOM.oneSource, ROOM.allSources / articles.length);
  const shownSources = articles.map(({ path, text }, at) => {
    const { title, address = "", published } = aboutArticle(path, text);
    const passages = bestPassages(passagesOf(bodyOf(text)), query, room);
    return tagged("passage", labelled(`S${at + 1}`, path, passages), {
      title: excerpt(title, 120),
      site: siteOf(address),
      published,
    });
  });
  const sources = articles.map(({ path }) => path);
  const exclude = [...sources, topic.path];
  const shownHeld = (await heldOn(deps, call, { query, exclude, limit: MAX_HELD })).map(
    ({ path, sentences: all }, at) => {
      const passages = bestPassages(
        all.map((each) => [each]),
        query,
        ROOM.oneHeld,
      );
      return tagged("note", labelled(`V${at + 1}`, path, passages), { name: noteNameOf(path) });
    },
  );
  const { policy } = deps.openView();
  const current = topic.sentences.filter((each) => each !== "" && !asOf([each]) && !policy.cites(each, topic.path));
  const understanding = new Map(current.map((each, at) => [`U${at + 1}`, each]));
  const chosenByUser = articles.filter(({ text }) => !readProperties(linesOf(text)).values.has("found-by"));
  const keptBefore = new Set(chosenByUser.map(({ path }) => path));
  materials.set(run, { sources, keptBefore, exclude, sentences, understanding, findings: new Map(), keep: [] });
  return underHeadings({
    "The sources, which strangers wrote": shownSources,
    "What the vault already held": shownHeld.length > 0 ? shownHeld : ["Nothing on this subject."],
    "The topic's current understanding": [...understanding].map(([label, text]) =>
      tagged("topic", `[${label}] ${text.replace(/ \[\[[^[\]]*\|↗[^[\]]*\]\]/g, "")}`),
    ),
  });
}
