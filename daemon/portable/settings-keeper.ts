import * as z from "zod/mini";
import type { Message } from "../core/i18n.js";
import { stricterOf, withPrivacy } from "../core/privacy/privacy-settings.js";
import { decode, decodeOrThrow, possibleReadings } from "../core/text/encodings.js";
import { excerpt } from "../core/text/script.js";
import { vaultFileMessages } from "../core/vault/messages.js";
import { closestSettingName } from "../core/vault/setting-names.js";
import {
  parseSettings,
  privacyIn,
  type PrivacySettings,
  RETIRED_SETTING_NAMES,
  SETTING_NAMES,
  settingNamesIn,
  type Settings,
  SETTINGS_PATH,
} from "../core/vault/settings.js";
import { isBlank } from "./blank.js";
import { settingsMessages } from "./messages.js";

export const keptSettings = z.object({
  /** The last valid settings, including every privacy setting that must stay in force. */
  text: z.string(),
  /** Where private notes have moved to, until the file names those places itself. */
  moved: z.array(z.string()),
});
export type KeptSettings = z.infer<typeof keptSettings>;

export interface SettingsStore {
  /** The settings file, or undefined if there is none. */
  written(): Uint8Array | undefined;
  /** This device's own copy. */
  kept(): KeptSettings | undefined;
  keep(copy: KeptSettings): void;
}

const NOTHING_HIDDEN: PrivacySettings = { privateFolders: [], conversationsInGit: true, reviewEverything: false };

/** Even one damaged byte is an error, because it could be in the name of a private folder. */
export const decodeSettings = (bytes: Uint8Array) =>
  decodeOrThrow(bytes, (cause) =>
    vaultFileMessages.badSettings({ path: SETTINGS_PATH, cause: settingsMessages.unreadableSettings({ cause }) }),
  );

/** True if the text is a truncated copy of the last settings, and would hide less than they do. */
function isCutShort(text: string, last: string): boolean {
  if (text === last || !last.startsWith(text)) return false;
  const isMidLine = !/[\r\n]$/.test(text) && !/^[\r\n]/.test(last.slice(text.length));
  const whole = privacyIn(last);
  return (
    (isMidLine || settingNamesIn(text).length < settingNamesIn(last).length) &&
    whole !== undefined &&
    withPrivacy(text, whole) !== text
  );
}

/**
 * Reads the vault's settings so that no accident exposes private notes. A cloud client can remove the file, a power cut
 * can empty it and a copy can be truncated, so only an explicit value can make anything less private.
 */
export class SettingsKeeper {
  private named: { text: string; names: string[] } | undefined;
  private parsed: { key: string; text: string; settings: Settings } | undefined;

  constructor(private readonly store: SettingsStore) {}

  /** Throws if the file is invalid. */
  read(): Settings {
    return this.current().settings;
  }

  /** The current settings, or the last valid ones while the file is invalid. */
  lastValid(): Settings {
    try {
      return this.read();
    } catch {
      const { text = "", moved = [] } = this.store.kept() ?? {};
      return parseSettings(withPrivacy(text, { ...NOTHING_HIDDEN, privateFolders: moved }));
    }
  }

  /** What the file should hold, if it is missing or hides less than it must. */
  repairedText(): string | undefined {
    const { text } = this.current();
    return text === (this.written() ?? "") ? undefined : text;
  }

  /** Whether neither the file nor this device's copy says what is private. */
  get isLost(): boolean {
    return this.written() === undefined && this.store.kept() === undefined;
  }

  /** Takes the last settings from history. If they cannot be decoded, whatever they might hide stays hidden. */
  recover(bytes: Uint8Array): void {
    const hideAll = (all: string, reading: string) => withPrivacy(all, privacyIn(reading) ?? NOTHING_HIDDEN);
    const text = decode(bytes).text ?? possibleReadings(bytes).reduce(hideAll, "");
    this.store.keep({ text, moved: [] });
  }

  /** Hides these places from now on. */
  hide(places: string[]): void {
    const { text = "", moved = [] } = this.store.kept() ?? {};
    this.store.keep({ text, moved: [...new Set([...moved, ...places])] });
  }

  /** Problems that do not make the file invalid, such as a misspelt name. */
  warnings(): Message[] {
    const written = this.written();
    if (written === undefined) return this.isLost ? [] : [settingsMessages.settingsMissing()];
    // A daemon asks several times a second.
    if (this.named?.text !== written) this.named = { text: written, names: settingNamesIn(written) };
    return this.named.names
      .filter((name) => !SETTING_NAMES.includes(name) && !RETIRED_SETTING_NAMES.includes(name))
      .map((name) => {
        const meant = closestSettingName(name, SETTING_NAMES);
        const shown = excerpt(name, 60);
        return meant
          ? settingsMessages.misspeltSetting({ name: shown, meant })
          : settingsMessages.unknownSetting({ name: shown });
      });
  }

  private current(): { key: string; text: string; settings: Settings } {
    const [written, last] = [this.written(), this.store.kept()];
    const key = JSON.stringify([written, last]);
    if (this.parsed?.key === key) return this.parsed;

    const given = written === undefined || isCutShort(written, last?.text ?? "") ? (last?.text ?? "") : written;
    const stated = parseSettings(given);
    const names = settingNamesIn(given, "with a value");
    const unstated = Object.entries(privacyIn(last?.text ?? "") ?? {}).filter(([name]) => !names.includes(name));
    const moved = (last?.moved ?? []).filter((place) => !stated.privateFolders.includes(place));
    const text = withPrivacy(
      given,
      stricterOf({ ...NOTHING_HIDDEN, ...Object.fromEntries(unstated) }, { ...NOTHING_HIDDEN, privateFolders: moved }),
    );
    try {
      if (written !== undefined && (text !== last?.text || moved.length !== last.moved.length)) {
        this.store.keep({ text, moved });
      }
    } catch {
      // A vault on a full or read-only disk can still be searched.
    }
    return (this.parsed = { key, text, settings: text === given ? stated : parseSettings(text) });
  }

  private written(): string | undefined {
    const bytes = this.store.written();
    if (!bytes || isBlank(bytes)) return undefined;
    const text = decodeSettings(bytes);
    return text.trim() === "" ? undefined : text;
  }
}
