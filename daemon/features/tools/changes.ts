import * as z from "zod";
import { english } from "../../core/i18n.js";
import { formatDateTime } from "../../core/notes/dates.js";
import { writeProperties } from "../../core/notes/properties.js";
import { inertMarkdown } from "../../core/safety/inert-markdown.js";
import { asLiteral } from "../../core/safety/literal.js";
import { asCodeBlock } from "../../core/text/code-spans.js";
import { toVaultPath } from "../../core/vault/paths.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import { visibleJson, visibleLine } from "./exact-text.js";
import type { Entry } from "./ledger.js";
import { outwardMessages as messages } from "./messages.js";

const HEADING = "## Outward writes";

/** The Markdown for what has happened to a write and is not yet recorded. Its first event shows the arguments. */
export function recordsOf(write: Entry): string[] {
  const line = (text: string) => asLiteral(visibleLine(text));
  return write.unrecorded.map(({ date, message, isFirst }) => {
    const state = `- ${formatDateTime(date)} \`${write.id}\` ${line(english(message))}`;
    if (!isFirst) return state;
    const about = write.about ? [line(english(write.about))] : [];
    const block = inertMarkdown(asCodeBlock(visibleJson(write.arguments), "json"));
    return [`### \`${write.id}\` ${line(write.tool)}`, ...about, block, state].join("\n\n");
  });
}

/** Adds to a run's note. The record is for the owner to read, and nothing is ever decided by it. */
export const recordChange = defineChange({
  action: "record-outward",
  input: z.object({ note: z.string(), records: z.array(z.string()) }),
  plan: async ({ overlay }, { note, records }) => {
    const path = toVaultPath(note);
    // If the note has gone, it is begun again, because a write must not go unrecorded.
    const old = (await overlay.text(path)) ?? writeProperties({ notewell: "untrusted" });
    const known = old.replaceAll("\r\n", "\n");
    // A kill can cause a record to be handed over twice.
    const fresh = records.filter((record) => !known.includes(record));
    if (fresh.length > 0) {
      const parts = known.includes(`\n${HEADING}\n`) ? fresh : [HEADING, ...fresh];
      const added = `${old.endsWith("\n") ? "" : "\n"}\n${parts.join("\n\n")}\n`;
      await overlay.write(path, old + (old.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added));
    }
    return { summary: "Record outward writes", message: messages.recorded() };
  },
  describe: () => messages.recording(),
  keepWhenBlocked: () => true,
  mayWriteIgnored: true,
  mayWriteHeldBack: true,
  skipsEmptyCommit: true,
});
