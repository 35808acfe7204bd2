import { translate } from "../../../node/cli/language.js";
import { formatNotices } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import { formatRecall } from "./format.js";
import { vaultCliMessages } from "./messages.js";

export function formatAnswer({ state, answer, sources, notices }: Output<"ask">, question: string, vault: string) {
  const parts = [...formatNotices(notices), inert(answer)];
  if (sources.length === 0) return parts.join("\n\n");
  // The sources are numbered as recall numbers its results, so each marker names the passage of the same number.
  const passages = formatRecall({ results: sources, match: "clear", notices: [] }, question, vault);
  const title = { answered: vaultCliMessages.sources(), nothing: vaultCliMessages.nearest(), "no-model": undefined }[
    state
  ];
  return [...parts, ...(title ? [colours.bold(translate(title))] : []), passages].join("\n\n");
}
