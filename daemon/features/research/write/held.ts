import { quoteAsProse } from "../../../core/gate/findings.js";
import type { Evidence } from "../../../core/gate/proposal.js";
import { addsNothingTo, saysTheSame } from "../../../core/gate/wording.js";
import { referencesInProse } from "../../../core/notes/references.js";
import type { Kind } from "../../../core/vault/layout.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { recallForOthers } from "../../vault/index.js";
import type { ResearchDeps, SkillCall } from "../deps.js";
import { bodyOf, passagesOf } from "./passages.js";

type HeldDeps = Pick<ResearchDeps, "index" | "writes" | "openView">;

/** A PDF or a canvas cannot be quoted as evidence. */
const KINDS: Kind[] = ["note", "thought", "topic", "book", "memory", "article", "conversation"];
const MIN_LIKENESS = 0.7;

/** What the vault says on a query, as sentences that a report may quote. `exclude` names the run's own material. */
export async function heldOn(
  deps: HeldDeps,
  { context }: SkillCall,
  request: { query: string; exclude: VaultPath[]; limit: number },
): Promise<{ path: VaultPath; sentences: string[] }[]> {
  const view = deps.openView();
  // The run's own reader refuses notes that are kept out of git, so their places go to others.
  const omit = ({ path }: { path: string }) =>
    context.readNote(path).then(
      () => undefined,
      () => "note" as const,
    );
  const { results } = await recallForOthers(deps, view, { ...request, kinds: KINDS, draft: false }, omit);
  const resolver = await deps.index.resolver();
  const held = [];
  for (const { path, text } of results) {
    const sentences = [];
    for (const sentence of passagesOf(bodyOf(text)).flat()) {
      const linked = referencesInProse(sentence).links.flatMap((link) => resolver.resolve(link, path) ?? []);
      if (linked.length === 0 || (await view.exposure.keptFromRemote(linked)).size === 0) {
        // An earlier report has its sentences in quotation marks, and the new one adds its own.
        sentences.push(sentence.replace(/^“([^“”]*)”$/, "$1"));
      }
    }
    if (sentences.length > 0) held.push({ path, sentences });
  }
  return held;
}

/** A sentence of the vault that already makes this claim. It catches what the model was not shown, or overlooked. */
export async function alreadySaid(
  deps: HeldDeps,
  call: SkillCall,
  claim: string,
  exclude: VaultPath[],
): Promise<Evidence | undefined> {
  const isSame = (sentence: string) => saysTheSame(claim, sentence, MIN_LIKENESS) || addsNothingTo(claim, sentence);
  for (const { path, sentences } of await heldOn(deps, call, { query: claim, exclude, limit: 3 })) {
    const quote = sentences.find((sentence) => isSame(quoteAsProse(sentence)));
    if (quote) return { path, quote };
  }
  return undefined;
}
