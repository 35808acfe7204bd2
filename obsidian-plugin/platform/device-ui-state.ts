import { type App, Component, type TFile } from "obsidian";
import * as z from "zod/mini";
import { DAY_MS } from "../../daemon/core/notes/dates.js";
import { DeviceMap } from "./device-map.js";

const MONTH_MS = 30.44 * DAY_MS;

/** What this device remembers of the user's work. None of it is written to the vault. */
export class DeviceUiState extends Component {
  /** The passages that were dismissed, for each draft. */
  readonly dismissed: DeviceMap<string[]>;
  /** The text that was typed and not sent, for each dialog. */
  readonly unsent: DeviceMap<string>;
  /** The thoughts that links have brought, until each is saved. */
  readonly linked: DeviceMap<string>;
  /** When each note was last opened. */
  private readonly opened: DeviceMap<number>;

  constructor(private readonly app: App) {
    super();
    this.dismissed = new DeviceMap(app, "notewell-dismissed", z.array(z.string()), 200);
    this.unsent = new DeviceMap(app, "notewell-unsent", z.string(), 200);
    this.linked = new DeviceMap(app, "notewell-linked", z.string(), 1000);
    this.opened = new DeviceMap(app, "notewell-opened", z.number(), 5000);
  }

  override onload(): void {
    const { workspace, vault } = this.app;
    const note = (path: string | undefined) => {
      if (path && Date.now() - (this.opened.get(path) ?? 0) > DAY_MS) this.opened.set(path, Date.now());
    };
    // Recent files count as opened, so that they are not marked as forgotten on the plugin's first day.
    for (const path of workspace.getLastOpenFiles()) if (this.opened.get(path) === undefined) note(path);
    this.registerEvent(workspace.on("file-open", (file) => note(file?.path)));
    this.registerEvent(
      vault.on("rename", ({ path }, old) => {
        for (const map of [this.opened, this.dismissed]) map.rename(old, path);
      }),
    );
  }

  /** Whole months since the note was changed, or opened here. */
  monthsUnseen({ path, stat }: TFile): number {
    return Math.floor((Date.now() - Math.max(stat.mtime, this.opened.get(path) ?? 0)) / MONTH_MS);
  }
}
