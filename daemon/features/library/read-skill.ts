import { exactText } from "../../core/changes/overlay.js";
import { NotewellError } from "../../core/errors.js";
import { surelyContainsSecret } from "../../core/safety/secrets.js";
import { unscheduled, withField } from "../../core/skills/metadata.js";
import { FIELDS, readSkillFile } from "../../core/skills/skill.js";
import { safeFileName } from "../../core/vault/paths.js";
import { isPrivate } from "../../core/vault/private-folders.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { libraryMessages } from "./messages.js";
import { upstreamOf } from "./origin.js";
import type { FoundSkill, Source } from "./platform.js";

/** A skill that is left out, while the others of its source still come in. */
export class UnfitSkill extends NotewellError {}

export const isSkillName = (name: unknown): name is string =>
  typeof name === "string" &&
  /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)(?=.{1,64}$)[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u.test(name);

/** Reads a skill of a source, as it may enter the vault. */
export async function readSkill(view: VaultView, source: Source, commit: string | undefined, found: FoundSkill) {
  const { path, vaultPath, folderName } = found;
  // A copy lags behind the vault, so as a source it would bring back words that the user has taken out.
  if (found.isOurCopy) throw new UnfitSkill("invalid", libraryMessages.isOurCopy());
  const { files, skipped } = await found.read();
  if (vaultPath !== undefined) {
    const paths = [...files.keys()].map((name) => (vaultPath ? `${vaultPath}/${name}` : name));
    if (paths.some((each) => isPrivate(view.settings, each)) || (await view.exposure.keptFromRemote(paths)).size > 0) {
      throw new UnfitSkill("forbidden", libraryMessages.isPrivate());
    }
  }
  const main = files.get("SKILL.md");
  const text = main && exactText(main.bytes);
  if (!main || !text?.trim()) throw new UnfitSkill("invalid", libraryMessages.notText());
  // What a repository holds has been published already, but a key in a local folder would now reach the vault's remote.
  const withSecret =
    source.kind === "folder" && [...files].find(([, { bytes }]) => surelyContainsSecret(exactText(bytes) ?? ""));
  if (withSecret) throw new UnfitSkill("invalid", libraryMessages.holdsSecret({ file: withSecret[0] }));
  // A source must not be able to start unattended runs, or to have its skill patched without review.
  main.bytes = new TextEncoder().encode(withField(unscheduled(text), FIELDS.madeBy, undefined));

  const stated = readSkillFile(text).properties.get("name");
  return {
    name: isSkillName(stated) ? stated.normalize("NFC") : safeFileName(folderName) || "skill",
    version: await upstreamOf({ source: source.name, path, commit }, files),
    skipped,
  };
}

export type ReadSkill = Awaited<ReturnType<typeof readSkill>>;
