import { NotewellError } from "../../../core/errors.js";
import { MEGABYTE } from "../../../core/limits.js";
import { isOriginFile } from "../../../core/skills/origin.js";
import { foldedPath, foldersAbove } from "../../../core/vault/paths.js";
import { SOURCE_LIMITS } from "../limits.js";
import { sourceMessages } from "../messages.js";
import { isPortableName } from "../origin.js";

/** What tools leave behind. It is no part of a skill, and nobody needs to be told of it. */
export const GENERATED = /(?:^|\/)(?:\.git|node_modules|__pycache__|\.venv|\.DS_Store)(?:\/|$)/i;

export const isSkillFile = (name: string) => /^SKILL\.md$/i.test(name);

export const leadsOutside = (file: string) => new NotewellError("forbidden", sourceMessages.leadsOutside({ file }));

export function tooLarge(): NotewellError {
  const limits = { megabytes: SOURCE_LIMITS.skillBytes / MEGABYTE, files: SOURCE_LIMITS.skillFiles };
  return new NotewellError("too-large", sourceMessages.skillTooLarge(limits));
}

/** Checks a skill's files before any is read, and gives each the name that it will have in the vault. */
export function checkedEntries<Entry extends { name: string; size: number }>(given: Entry[]): Entry[] {
  const entries = given
    .filter(({ name }) => !isOriginFile(name))
    .map((entry) => ({ ...entry, name: isSkillFile(entry.name) ? "SKILL.md" : entry.name.normalize("NFC") }));
  const bytes = entries.reduce((sum, { size }) => sum + size, 0);
  if (entries.length > SOURCE_LIMITS.skillFiles || bytes > SOURCE_LIMITS.skillBytes) throw tooLarge();
  const taken = new Set(entries.flatMap(({ name }) => foldersAbove(foldedPath(name))));
  for (const { name } of entries) {
    if (!isPortableName(name) || taken.has(foldedPath(name))) {
      throw new NotewellError("invalid", sourceMessages.badFileName({ file: name }));
    }
    taken.add(foldedPath(name));
  }
  return entries;
}
