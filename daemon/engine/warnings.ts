import { type DisplayText, isMessage, type Message, sentences } from "../core/i18n.js";
import type { FileAndReason } from "../core/schemas.js";
import { vaultFileMessages } from "../core/vault/messages.js";
import { SETTINGS_PATH } from "../core/vault/settings.js";
import { indexMessages } from "../kernel/indexing/messages.js";
import type { Warnings } from "../kernel/warnings.js";

const BAD_SETTINGS_ID = vaultFileMessages.badSettings({ path: "", cause: "" }).id;

const isBadSettings = (text: unknown): text is Message => isMessage(text) && text.id === BAD_SETTINGS_ID;

const isCausedBySettings = (text: unknown): boolean =>
  isBadSettings(text) || (isMessage(text) && Object.values(text.params).flat().some(isCausedBySettings));

/**
 * Lists what is wrong with the engine's own work. Invalid settings stop many jobs, and each notices a repair only when
 * it next runs. So their warnings are left out, and the problem is listed once, as the indexer last saw it.
 */
export function warningsOf(
  storageWarnings: () => FileAndReason[],
  warnings: Warnings,
  settingsFault: DisplayText | undefined,
): FileAndReason[] {
  const others = warnings.all().filter(({ reason }) => !isCausedBySettings(reason));
  if (settingsFault === undefined) return [...storageWarnings(), ...others];
  // The warning has its own `path`, so only the cause is taken from the message.
  const cause = isBadSettings(settingsFault) ? (settingsFault.params.cause as DisplayText) : settingsFault;
  return [{ path: SETTINGS_PATH, reason: sentences(cause, indexMessages.untilSettingsValid()) }, ...others];
}
