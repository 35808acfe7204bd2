import { isFunctionWords } from "../../../core/recall/terms.js";
import { addressKey } from "../../../core/text/address.js";
import type { Source } from "../service.js";
import { Web, type WebDeps } from "../web/web.js";

const API = "https://export.arxiv.org/api/query";
const MAX = { words: 8, results: 12 };

/** The paper's number, if this is one of the addresses that arXiv has for a paper. */
export const paperAt = (address: string) => /^arxiv:([\w./-]+)$/.exec(addressKey(address))?.[1];

async function ask({ platform }: WebDeps, web: Web, parameters: Record<string, string>): Promise<Source[]> {
  const address = `${platform.arxivApi ?? API}?${new URLSearchParams(parameters)}`;
  const entries = await web.parser.run("articlesOfFeed", await web.fetch(address, platform.arxivApi !== undefined));
  // The API reports a fault as an entry that is not a paper.
  return entries.flatMap(({ address: link, ...article }) => {
    const paper = paperAt(link);
    return paper
      ? { address: `https://arxiv.org/abs/${paper}`, title: article.title, summary: article.summary, article }
      : [];
  });
}

export async function searchArxiv(deps: WebDeps, query: string): Promise<Source[]> {
  // Only words are sent, since the API reads brackets, colons and quotation marks as its own syntax.
  const words = (query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !isFunctionWords(word));
  if (words.length === 0) return [];
  const all = words.slice(0, MAX.words).map((word) => `all:${word}`);
  const parameters = { search_query: all.join(" AND "), sortBy: "relevance", max_results: String(MAX.results) };
  return Web.use(deps, (web) => ask(deps, web, parameters));
}

/** The abstracts of these papers, in one request. A search engine often links to the PDF, which is not a page. */
export async function abstractsOf(deps: WebDeps, web: Web, papers: string[]): Promise<Source[]> {
  return papers.length === 0 ? [] : ask(deps, web, { id_list: papers.join(), max_results: String(papers.length) });
}
