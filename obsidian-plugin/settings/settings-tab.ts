import { type Plugin, PluginSettingTab, type SettingDefinition, type SettingDefinitionItem } from "obsidian";
import { Client } from "../client/client.js";
import { MAX_TRIGGER_LENGTH, Preferences, RANGES } from "../platform/preferences.js";
import { PageLoader } from "../ui/page-loader.js";
import { t } from "../words/index.js";
import type { Row, Sections } from "./sections.js";

export class SettingsTab extends PluginSettingTab {
  constructor(
    plugin: Plugin,
    private readonly client: Client,
    private readonly preferences: Preferences,
    private readonly sections: Sections,
  ) {
    super(plugin.app, plugin);
  }

  override getSettingDefinitions(): SettingDefinitionItem[] {
    const groupOf = (rows: Row[]): SettingDefinitionItem => ({
      type: "group",
      items: rows.map((row) => this.definitionOf(row)),
    });
    const writing = { type: "group" as const, heading: t.settings.writing, items: this.writingDefinitions() };
    return [...Object.values<Row[]>(this.sections).map(groupOf), writing];
  }

  private definitionOf({ page, ...words }: Row): SettingDefinition {
    return {
      ...words,
      render: ({ settingEl }) => {
        settingEl.addClass("notewell-setting-row");
        const el = settingEl.createDiv("notewell-page notewell-setting");
        const loader = new PageLoader(this.client, el, page());
        loader.load();
        return () => {
          loader.unload();
          el.remove();
        };
      },
    };
  }

  private writingDefinitions(): SettingDefinition[] {
    const { settings } = t;
    const validate = (trigger: string) =>
      /[\p{L}\p{N}\s[]/u.test(trigger) || trigger.length > MAX_TRIGGER_LENGTH ? settings.badTrigger : undefined;
    return [
      { ...settings.trigger, control: { type: "text", key: "trigger", validate } },
      { ...settings.follow, control: { type: "toggle", key: "follow" } },
      { ...settings.marks, control: { type: "toggle", key: "marks" } },
      { ...settings.results, control: { type: "slider", key: "results", step: 1, ...RANGES.results } },
      {
        ...settings.forgotten,
        control: { type: "slider", key: "forgottenAfterMonths", step: 1, ...RANGES.forgottenAfterMonths },
      },
    ];
  }

  override getControlValue(key: string): unknown {
    return this.preferences.values[key];
  }

  override setControlValue(key: string, value: unknown): Promise<void> {
    return this.preferences.set(key, value);
  }
}
