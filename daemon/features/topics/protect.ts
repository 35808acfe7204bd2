import { NotewellError } from "../../core/errors.js";
import type { Message } from "../../core/i18n.js";
import { withPrivacy } from "../../core/privacy/privacy-settings.js";
import { foldedPath, isWithin, type VaultPath } from "../../core/vault/paths.js";
import { covers, isPrivate } from "../../core/vault/private-folders.js";
import { privacyIn, SETTINGS_PATH } from "../../core/vault/settings.js";
import type { ChangeContext } from "../../kernel/writes/change-type.js";
import { topicMessages } from "./messages.js";

/** The new path of each file, by its old one. */
export type Moves = Map<VaultPath, VaultPath>;

/** Refuses moves that would lose a file, or put into git what the user keeps out of it. */
export async function requireMovable(
  { overlay, layout, exposure, history }: ChangeContext,
  moves: Moves,
): Promise<void> {
  const listed = new Set(await overlay.filesIn(layout.topics));
  const kept = await exposure.keptFromRemote([...moves].flat());
  const leftOut = (await history.leftOut()).map(({ path }) => path.replace(/\/$/, ""));
  const isAnyEncrypted = await exposure.isEncrypted([...moves.keys()][0]!);
  for (const [from, to] of moves) {
    const wouldDecrypt = isAnyEncrypted && (await exposure.isEncrypted(from)) && !(await exposure.isEncrypted(to));
    if (kept.has(from) || wouldDecrypt || leftOut.some((place) => isWithin(from, place))) {
      throw new NotewellError("conflict", topicMessages.keptOutOfGit({ path: from }));
    }
    if (kept.has(to)) throw new NotewellError("conflict", topicMessages.targetOutOfGit({ path: to }));
    // On such a disk the two paths are one file, so removing the old one would remove the new one.
    if (foldedPath(from) === foldedPath(to) && !listed.has(to) && (await overlay.bytes(to))) {
      throw new NotewellError("conflict", topicMessages.onlyCaseDiffers({ from, to }));
    }
  }
}

/**
 * Adds to the private folders, in the same commit, each new place that a private one becomes. Give folders before the
 * files in them. The old names stay listed, because another device may still write there.
 */
export async function keepPrivate(
  { overlay, settings }: ChangeContext,
  moves: Iterable<[from: string, to: string]>,
): Promise<Message | undefined> {
  const places: string[] = [];
  for (const [from, to] of moves) {
    const isHidden = isPrivate(settings, to) || places.some((place) => covers(place, to));
    if (isPrivate(settings, from) && !isHidden) places.push(to);
  }
  if (places.length === 0) return undefined;
  const text = withPrivacy((await overlay.text(SETTINGS_PATH)) ?? "", {
    ...settings,
    privateFolders: [...settings.privateFolders, ...places],
  });
  if (!places.every((place) => privacyIn(text)?.privateFolders.includes(place))) {
    throw new NotewellError("conflict", topicMessages.cannotHide({ path: SETTINGS_PATH, places }));
  }
  await overlay.write(SETTINGS_PATH, text);
  return topicMessages.nowPrivate({ places });
}
