import type { FileAndReason } from "../../core/schemas.js";
import { fileNameOf, isHidden, isWindowLayout } from "../../core/vault/paths.js";
import { leftOutMessages } from "./messages.js";

/** A file that is moved into one of these folders counts as deleted. */
export const DISCARD_FOLDERS = /(?:^|\/)(?:\.trash[^/]*|\.stversions|\.git|\.notewell|node_modules)(?:\/|$)/i;

const OUR_FOLDER = /^\.notewell(?:\/|$)/i;
const SHARED_STATE = /^\.notewell\/(?:config\.yaml$|devices\/)/;
const ALWAYS_COMMITTED = /^\.notewell\/|^(?:[^./][^/]*\/)*\.git(?:ignore|attributes|keep)$/;
const PLUGIN_DATA = /(?:^|\/)\.[^/]+\/plugins\/[^/]+\/data\.json$/;
const TRASH = /^(?:.*\/)?\.trash\//s;
const TEMPORARY_FILE =
  /^(?:\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|~\$.*|.*\.sw[px]|.*\.crswap|.*\.(?:md|canvas)(?:~|\.tmp[\w.-]*))$/i;

export const isDeviceState = (path: string) => OUR_FOLDER.test(path) && !SHARED_STATE.test(path);

export const needsOptIn = (path: string) => isHidden(path) && !ALWAYS_COMMITTED.test(path);

/** The part of a hidden path that the user opts into by tracking something in it: `.obsidian/`, `.obsidian/plugins/`. */
export function hiddenAreaOf(path: string): string {
  return /^(?:.*?\/)??\.[^/]*(?:\/(?:[^/]+\/)?)?/s.exec(path)?.[0] ?? path;
}

/** Why a changed file's name keeps it out of git, if it does. `"quietly"` means that the user need not be told. */
export function reasonInName(
  { path, isTracked }: { path: string; isTracked: boolean },
  trackedAreas: ReadonlySet<string>,
): FileAndReason | "quietly" | undefined {
  if (isDeviceState(path) || (!isTracked && TEMPORARY_FILE.test(fileNameOf(path)))) return "quietly";
  const trash = TRASH.exec(path)?.[0];
  if (trash) return { path: trash, reason: leftOutMessages.trash() };
  if (isWindowLayout(path)) return { path, reason: leftOutMessages.windowLayout() };
  if (!isTracked && needsOptIn(path) && !trackedAreas.has(hiddenAreaOf(path))) {
    return { path: hiddenAreaOf(path), reason: leftOutMessages.hidden() };
  }
  if (!isTracked && PLUGIN_DATA.test(path)) {
    return { path, reason: leftOutMessages.pluginSettings() };
  }
  if (path.endsWith("/")) return { path, reason: leftOutMessages.nestedRepository() };
  return undefined;
}
