import { unescaped } from "../../core/safety/inert-markdown.js";
import type { SavedRun } from "../../core/skills/saved-run.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { DigestEntry, FeedWords } from "../feeds/index.js";

type Item = Pick<DigestEntry, "verdict" | "title" | "address" | "summary">;

/** It is empty if nothing is worth posting. The related notes are left out, because their names must not leave the vault. */
export function digestText(entries: Item[], words: FeedWords): string {
  const shown = (["worth", "unsure"] as const).flatMap((wanted) => {
    const items = entries.filter(({ verdict }) => verdict === wanted);
    const texts = items.map(({ title, address, summary }) =>
      [`• ${title}`, summary, address].filter(Boolean).join("\n"),
    );
    return texts.length > 0 ? [words[wanted], ...texts] : [];
  });
  return shown.join("\n\n");
}

/** Takes out the escapes and link brackets that only Obsidian needs. Links to private notes must be masked first. */
export const withoutNoteMarkup = (masked: string) =>
  unescaped(masked)
    .replace(/\\(?=[<[%#^])/g, "")
    .replace(/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, "$1");

/** A private skill's run gives nothing. */
export async function outputText(view: VaultView, { name, text }: Pick<SavedRun, "name" | "text">) {
  const skill = await view.skills().find(name);
  return skill && view.policy.isPrivate(skill.path) ? undefined : withoutNoteMarkup(view.policy.mask(text));
}
