import * as z from "zod";
import { MAX_SUMMARY } from "../../core/gate/notes.js";
import type { Feature } from "../../kernel/feature.js";
import { defineTool } from "../../kernel/tools.js";
import { OUTSIDE_RUN, SKILL_RUN } from "../skills/index.js";
import type { ResearchDeps } from "./deps.js";
import { MAX_SOURCES, reportInput } from "./request.js";

/**
 * The tools of the skill `deep-research`. The first two reach outside and return nothing of the vault. The last two read
 * the vault and have no way out. Their code loads on first use.
 */
export function researchFeature(deps: ResearchDeps): Feature {
  const gathering = () => import("./gather/gather.js");
  const tools = [
    defineTool({
      audience: OUTSIDE_RUN,
      name: "search_sources",
      description:
        "Searches the web, or else arXiv and the user's feeds. Give short queries of two to five keywords, some of them in English. With papers, arXiv is searched in any case. Returns numbered results, which strangers wrote.",
      input: z.object({ queries: z.array(z.string().min(1).max(200)).min(1).max(6), papers: z.boolean().optional() }),
      run: async (call, input) => (await gathering()).searchSources(deps, call, input),
    }),
    defineTool({
      audience: OUTSIDE_RUN,
      name: "keep_sources",
      description: `Reads the search results with these numbers, and keeps them as articles, ${MAX_SOURCES} at most. Says which could not be read. Their text is given to the next stage, not to you.`,
      input: z.object({ results: z.array(z.int()).min(1) }),
      run: async (call, { results }) => (await gathering()).keepResults(deps, call, results),
    }),
    defineTool({
      audience: SKILL_RUN,
      name: "read_sources",
      description:
        "Gives the best passages of every kept source, what the user's vault already held on the subject, and the topic's current understanding. Each sentence has a label to cite it by. Give keywords for the subject, in the user's language and in English. Call it once.",
      input: z.object({ keywords: z.array(z.string().max(100)).max(20) }),
      run: async (call, { keywords }) => (await import("./write/material.js")).readSources(deps, call, keywords),
    }),
    defineTool({
      audience: SKILL_RUN,
      name: "write_report",
      description: `Adds findings to the report, which is saved once you finish. A claim is one plain sentence of at most ${MAX_SUMMARY.characters} characters, in the language and close to the words of the sentences that it cites. Says which findings were refused; the others stay, so send only mended ones again.`,
      input: reportInput,
      run: async (call, input) => (await import("./write/write-report.js")).writeReport(deps, call, input),
    }),
  ];
  return { operations: {}, tools };
}
