import * as z from "zod";
import { linkable } from "../../../core/changes/exposure.js";
import type { Overlay } from "../../../core/changes/overlay.js";
import { NotewellError } from "../../../core/errors.js";
import { linkBack } from "../../../core/links/link-back.js";
import type { LinkResolver } from "../../../core/links/resolver.js";
import { breaksWikilink, encodedPath, linkTo, targetLike } from "../../../core/links/write-link.js";
import { bomOf, linesWithEnds } from "../../../core/text/lines.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { defineChange } from "../../../kernel/writes/change-type.js";
import { SUGGESTION_ACTIONS } from "../declined.js";
import { tidyMessages } from "../messages.js";

const input = z.object({
  finding: z.string(),
  note: z.string(),
  target: z.string(),
  words: z.string(),
  column: z.int(),
  lineNumber: z.int(),
  /** The whole line, which must not have changed since the mention was found in it. */
  line: z.string(),
});
type MentionToLink = z.infer<typeof input>;

export const linkMentionChange = defineChange({
  action: SUGGESTION_ACTIONS.link,
  input,
  plan: async (context, mention) => {
    const { finding, note, target } = mention;
    const resolver = await context.resolver();
    const mayName = (await linkable(context, [target])).length > 0;
    if (!mayName || !(await linkMention(context.overlay, resolver, mention))) {
      throw new NotewellError("conflict", tidyMessages.changedSince({ path: note }));
    }
    await linkBack(context, target, linkTo(note, resolver));
    const [from, to] = [noteNameOf(note), noteNameOf(target)];
    return { summary: `Link ${from} to ${to}`, message: tidyMessages.linked({ from, to }), accepts: finding };
  },
  describe: ({ note }) => tidyMessages.linking({ path: note }),
  dropWhenRejected: true,
});

/** Puts a link around the words, which stay as they are. It returns false if they are no longer there. */
export async function linkMention(
  overlay: Overlay,
  resolver: LinkResolver,
  { note, target, words, column, line, lineNumber }: MentionToLink,
): Promise<boolean> {
  const text = (await overlay.textIfAny(note)) ?? "";
  const mark = bomOf(text);
  const lines = linesWithEnds(text.slice(mark.length));
  const found = lines[lineNumber];
  if (found?.replace(/[\r\n]+$/, "") !== line || !resolver.named(target).includes(target)) return false;
  const link = linkAround(words, { note, text, target }, resolver);
  lines[lineNumber] = found.slice(0, column) + link + found.slice(column + words.length);
  await overlay.write(note, mark + lines.join(""));
  return true;
}

function linkAround(
  words: string,
  { note, text, target }: { note: VaultPath; text: string; target: VaultPath },
  resolver: LinkResolver,
): string {
  const markdownLink = text.includes("[[") ? undefined : /\]\((?![a-z]+:)([^)\n]+\.md)[)#]/i.exec(text)?.[1];
  if (markdownLink || breaksWikilink(target) || /[[\]|]/.test(words)) {
    return `[${words}](${encodedPath(targetLike(markdownLink ?? "name.md", note, target, resolver))})`;
  }
  const isOwnName = resolver.resolve(words, note) === target && !breaksWikilink(words);
  return isOwnName ? `[[${words}]]` : `[[${targetLike("name", note, target, resolver)}|${words}]]`;
}
