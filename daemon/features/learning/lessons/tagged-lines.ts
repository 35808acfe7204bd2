import { scanBlocks } from "../../../core/notes/blocks.js";
import { readProperties } from "../../../core/notes/properties.js";
import { piecesOf } from "../../../core/text/code-spans.js";
import { cleanText } from "../../../core/text/lines.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { LIST_MARKER } from "./rules/typed-text.js";
import type { ProposalOf } from "../../../core/gate/proposal.js";

const TAG = /(?<!\S)#remember(?![\p{L}\p{N}_/-])/giu;

/** The lines of a note that are tagged `#remember`, outside code and comments. */
export function taggedLessons(path: VaultPath, note: string): ProposalOf<"memory">[] {
  const lines = cleanText(note)
    .replace(/%%[^]*?%%/g, (comment) => comment.replace(/.+/g, ""))
    .split("\n");
  return scanBlocks(lines, readProperties(lines).lineCount)
    .flatMap(({ type, start, end }) =>
      type === "text" ? piecesOf(`${lines.slice(start, end).join("\n")}\n`).pieces : [],
    )
    .map(({ type, text }) => (type === "prose" ? text.replace(TAG, "\0") : type === "span" ? text : "\n"))
    .join("")
    .split("\n")
    .filter((line) => line.includes("\0"))
    .flatMap((line) => {
      const parts = line
        .replace(/^[ >]+/, "")
        .replace(LIST_MARKER, "")
        .replace(/\s\^[\w-]+\s*$/, "")
        .split(/\s?\0/);
      const text = parts
        .join("")
        .replace(/^[\s:：]+/, "")
        .trim();
      const quote = parts.reduce((longest, part) => (part.length > longest.length ? part : longest)).trim();
      const basis = { by: "rule" as const, reason: "You tagged it #remember.", evidence: [{ path, quote }] };
      return text === "" ? [] : { ...basis, kind: "memory" as const, type: "fact" as const, text };
    });
}
