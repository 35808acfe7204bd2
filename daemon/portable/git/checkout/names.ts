import type { Message } from "../../../core/i18n.js";
import { isUtf8Name } from "../objects/names.js";
import { gitSyncMessages } from "./messages.js";

/** Only a computer has `process`, and a phone is never Windows. */
const isOnWindows = () => (globalThis as { process?: { platform?: string } }).process?.platform === "win32";

/** HFS+ ignores these characters. NTFS ignores a trailing dot, space or stream name, and accepts `git~1` for `.git`. */
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const ESCAPES = /^(?:\.{0,2}|(?:\.git|git~1)[. ]*(?::.*)?)$/is;
const UNFIT_FOR_WINDOWS = /[\\:*?"<>|\0-\x1f]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com\d|lpt\d) *(?:[./]|$)/i;

/** Whether some file system would take the path to lead out of the vault, or into a `.git`. */
export function leavesTheVault(path: string): boolean {
  const plain = path.replace(IGNORED_BY_HFS, "");
  const afterBackslashes = plain.split(/[\\/]/).filter(Boolean);
  return [...plain.split("/"), ...afterBackslashes].some((part) => ESCAPES.test(part));
}

/** Whether some disks would read the path as a hidden folder, as with `OBSIDI~1` or a name with an invisible character. */
export function mayBeAnAlias(path: string): boolean {
  const parts = path.split("/");
  const isShortName = (part: string, at: number) =>
    /^[^.]{1,6}~\d+(?:\.[^.]{0,3})?$/.test(part) && (at < parts.length - 1 || isOnWindows());
  const hidesItsDot = (part: string) =>
    part.replace(IGNORED_BY_HFS, "") !== part && part.replace(IGNORED_BY_HFS, "").startsWith(".");
  return parts.some(isShortName) || parts.some(hidesItsDot);
}

export const isFitForWindows = (path: string) => !UNFIT_FOR_WINDOWS.test(path);

/** Why a name from another device cannot be used on this one, if it cannot. */
export function reasonInForeignName(path: string): Message | undefined {
  if (!isUtf8Name(path)) return gitSyncMessages.nameNotUtf8();
  if (isOnWindows() && !isFitForWindows(path)) return gitSyncMessages.nameNotOnWindows();
  return mayBeAnAlias(path) ? gitSyncMessages.nameIsAlias() : undefined;
}
