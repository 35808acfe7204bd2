import * as z from "zod";
import { sameBytes } from "../../../daemon/core/changes/overlay.js";
import { detailOf, NotewellError } from "../../../daemon/core/errors.js";
import { DAILY_NOTE_SETTINGS, type DailyFormat, readDailyFormats } from "../../../daemon/core/notes/daily-notes.js";
import type { FileAndReason } from "../../../daemon/core/schemas.js";
import { decode } from "../../../daemon/core/text/encodings.js";
import { type Exclusions, readExclusions } from "../../../daemon/core/vault/exclusions.js";
import { vaultFileMessages } from "../../../daemon/core/vault/messages.js";
import { SETTINGS_PATH } from "../../../daemon/core/vault/settings.js";
import type { State } from "../../../daemon/kernel/ports/state.js";
import { keptSettings, SettingsKeeper, type SettingsStore } from "../../../daemon/portable/settings-keeper.js";

/** Keeps this device's copy of the last valid settings among its records. */
export function keptIn(state: State): Omit<SettingsStore, "written"> {
  const record = state.open("settings", z.object({ kept: z.optional(keptSettings) }));
  return { kept: () => record.read().kept, keep: (copy) => record.update((data) => (data.kept = copy)) };
}

/**
 * Notewell's settings, Obsidian's excluded files and the formats of daily notes. They are in hidden files, for which
 * Obsidian sends no event, and the engine reads them without waiting. So they are held here, and read again now and then.
 */
export class VaultConfig {
  readonly settings: SettingsKeeper;
  readonly appSettingsPath: string;
  exclusions: Exclusions = readExclusions(undefined);
  dailyFormats: DailyFormat[] = [];
  /** It goes up whenever any of the files has changed. */
  version = 0;
  private written: Uint8Array | NotewellError | undefined;
  private appTexts: string | undefined;
  private reading = Promise.resolve();

  constructor(
    private readonly read: (path: string) => Promise<Uint8Array | undefined>,
    private readonly configDir: string,
    copy: Omit<SettingsStore, "written">,
  ) {
    this.appSettingsPath = `${configDir}/app.json`;
    const written = () => {
      if (this.written instanceof NotewellError) throw this.written;
      return this.written;
    };
    this.settings = new SettingsKeeper({ ...copy, written });
  }

  warnings(): FileAndReason[] {
    try {
      return this.settings.warnings().map((reason) => ({ path: SETTINGS_PATH, reason }));
    } catch {
      // The indexer reports a file that cannot be read.
      return [];
    }
  }

  async reread(): Promise<void> {
    await Promise.all([this.rereadSettings(), this.rereadApp()]);
  }

  /** A file that cannot be read counts as invalid and not as missing, because it may name a private folder. */
  rereadSettings(): Promise<void> {
    return (this.reading = this.reading.then(async () => {
      const before = this.written;
      const now = await this.read(SETTINGS_PATH).catch(
        (error: unknown) =>
          new NotewellError(
            "unavailable",
            vaultFileMessages.badSettings({ path: SETTINGS_PATH, cause: detailOf(error) }),
          ),
      );
      const isFailure = now instanceof NotewellError || before instanceof NotewellError;
      if (isFailure ? now?.constructor !== before?.constructor : !sameBytes(now, before)) this.version++;
      this.written = now;
    }));
  }

  private async rereadApp(): Promise<void> {
    const paths = [this.appSettingsPath, ...DAILY_NOTE_SETTINGS.map((name) => `${this.configDir}/${name}`)];
    const textOf = async (path: string) => {
      const bytes = await this.read(path).catch(() => undefined);
      return bytes && decode(bytes).text;
    };
    const [app, ...daily] = await Promise.all(paths.map(textOf));
    if (JSON.stringify([app, daily]) === this.appTexts) return;
    this.appTexts = JSON.stringify([app, daily]);
    [this.exclusions, this.dailyFormats] = [readExclusions(app), readDailyFormats(daily)];
    this.version++;
  }
}
