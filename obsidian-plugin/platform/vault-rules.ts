import type { Vault } from "obsidian";
import { detailOf } from "../../daemon/core/errors.js";
import { render } from "../../daemon/core/i18n.js";
import { type Exclusions, readExclusions } from "../../daemon/core/vault/exclusions.js";
import { Layout } from "../../daemon/core/vault/layout.js";
import { DEFAULT_FOLDER, parseSettings, SETTINGS_PATH } from "../../daemon/core/vault/settings.js";
import { language } from "../words/index.js";
import { readHidden } from "./vault-files.js";

/**
 * Holds the location of Notewell's folder and Obsidian's excluded files. Both are set in hidden files, for which
 * Obsidian sends no event, so callers must reread them.
 */
export class VaultRules {
  layout = new Layout(DEFAULT_FOLDER);
  exclusions: Exclusions = { excludes: () => false };
  /** The error in the vault's settings, if any. The last valid settings apply until it is fixed. */
  problem: string | undefined;

  constructor(private readonly vault: Vault) {}

  async reread(): Promise<void> {
    const { vault } = this;
    const [settings, app] = await Promise.all(
      [SETTINGS_PATH, `${vault.configDir}/app.json`].map((path) => readHidden(vault, path)),
    );
    this.exclusions = readExclusions(app);
    try {
      this.layout = new Layout(parseSettings(settings).folder);
      this.problem = undefined;
    } catch (error) {
      this.problem = render(detailOf(error), language);
    }
  }
}
