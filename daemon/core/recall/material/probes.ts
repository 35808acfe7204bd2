import type { Catalog } from "../../index/catalog.js";
import type { IndexedNote } from "../../index/indexed-note.js";
import { hasCjk } from "../../text/script.js";
import { matchKeywords } from "../by-keyword.js";
import type { EmbeddedQuery } from "../by-meaning.js";
import { isEveryday } from "../everyday-words.js";
import type { Filters } from "../filters.js";
import { copiesOfQuery } from "../own-draft.js";
import { withStraddlersWeakened } from "../word-bounds.js";
import { queryTermsOf } from "../terms.js";
import { normalised, sumOf } from "../vectors.js";
import type { Material } from "./claims.js";
import type { Probe } from "./fit.js";
import type { Probes } from "./score.js";

interface Sources {
  /** The text whose own note must be left out. */
  draft: string;
  routes: string[];
  embedded: EmbeddedQuery | undefined;
}

/** Looks up each claim, the title and the whole draft. The filters that it gives also leave out the draft's own note. */
export async function probesOf(
  catalog: Catalog,
  { claims, context }: Material,
  asked: Filters,
  { draft, routes, embedded }: Sources,
) {
  const sections = routes.includes("semantic") ? embedded?.sections : undefined;
  let copies: IndexedNote[] = [];
  const filters = { ...asked, admits: (note: IndexedNote) => asked.admits(note) && !copies.includes(note) };
  const match = (text: string) => {
    const all = withStraddlersWeakened(queryTermsOf(text), text);
    const telling = all.filter(({ term }) => !isEveryday(term));
    return matchKeywords(catalog, telling.length > 0 ? telling : all, filters.admits);
  };
  const wholeText = [context, ...claims.map(({ text }) => text)].join("\n");
  const ofWhole = await match(wholeText);
  copies = await copiesOfQuery(draft, true, ofWhole);
  for (const copy of copies) ofWhole.hits.delete(copy);

  const hasWords = routes.includes("keyword");
  const probeOf = async (text: string, at: number): Promise<Probe> => ({
    isCjk: hasCjk(text),
    keyword: hasWords ? await match(text) : undefined,
    vector: sections?.[at],
  });
  const whole = {
    isCjk: hasCjk(wholeText),
    keyword: hasWords ? ofWhole : undefined,
    vector: sections && normalised(sumOf(sections)),
  };
  const isOnlyClaim = claims.length === 1 && context === "";
  const probes: Probes = {
    claims: isOnlyClaim ? [whole] : await Promise.all(claims.map(({ text }, at) => probeOf(text, at))),
    whole,
    title: context === "" ? undefined : await probeOf(context, claims.length),
    vectors: sections && embedded!.vectors,
  };
  return { probes, filters };
}
