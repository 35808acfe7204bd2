import type { DraftTracker } from "../editor/draft-tracker.js";
import { titleOf } from "../recall/passage.js";
import { linkButton } from "../ui/controls.js";

interface Evidence {
  path: string;
  block?: string | undefined;
  quote: string;
}

/** Draws each quote with a link that opens its turn. A quote that only repeats `sentence` is left out. */
export function drawEvidence(el: HTMLElement, drafts: DraftTracker, evidence: Evidence[], sentence = ""): void {
  for (const { path, block, quote } of evidence) {
    const quoted = el.createEl("blockquote", "notewell-quote");
    if (quote.trim() !== sentence.trim() && quote !== "") quoted.createDiv({ text: quote });
    linkButton(quoted, titleOf(path), (event) =>
      drafts.openBeside(path, block ? { subpath: `#^${block}` } : {}, event),
    );
  }
}
