import { existsSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import { PrivacyPolicy } from "../../core/privacy/policy.js";
import { decode } from "../../core/text/encodings.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { covers, readingsOf } from "../../core/vault/private-folders.js";
import { privacyIn, type Settings, SETTINGS_PATH } from "../../core/vault/settings.js";
import { statOf } from "../disk/files.js";
import { addNotice } from "../disk/notices.js";
import type { FoundFile } from "../disk/scan.js";
import type { VaultFolder } from "../disk/vault-folder.js";
import { committedFile } from "./blobs.js";
import { changesIn } from "./history.js";
import { gitMessages } from "../../portable/git/messages.js";
import { followPlaces, recordFile } from "./moves/follow.js";
import { type PlacesRecord, readRecord } from "./moves/record.js";
import type { Repository } from "./repository.js";
import { recoverSettings } from "./restore-own-files.js";

const RECORD = "private-files";

/** Keeps private files private when they move, by tracking them and adding their new places to the settings. */
export class PrivateFolders {
  /** The private places at the last scan. Whenever they change, a new array replaces this one. */
  places: string[] = [];
  private record: PlacesRecord | undefined;
  private readonly queue = new PQueue({ concurrency: 1 });
  private hasAskedForSettings = false;
  private cached: { key: string; record: PlacesRecord | undefined; policy: PrivacyPolicy } | undefined;

  constructor(
    private readonly vault: VaultFolder,
    private readonly repository: () => Promise<Repository | undefined>,
  ) {}

  /** Call it before any note is shown. `arrived` are files that are new to the index, and may be copies. */
  follow(arrived = new Map<VaultPath, FoundFile>()): Promise<void> {
    return this.queue.add(async () => {
      while (await this.scanOnce(arrived));
    });
  }

  policy(settings: Settings): PrivacyPolicy {
    const key = JSON.stringify([settings.folder, settings.privateFolders]);
    const record =
      settings.privateFolders.length > 0 ? (this.record ??= readRecord(recordFile(this.vault, RECORD))) : undefined;
    if (this.cached?.key !== key || this.cached.record !== record) {
      const files = Object.entries(record?.files ?? {}).flatMap(([path, { isOpened }]) => (isOpened ? [] : path));
      const exists = (path: string) => Boolean(statOf(join(this.vault.root, path))?.isFile());
      this.cached = { key, record, policy: new PrivacyPolicy(settings, files, exists) };
    }
    return this.cached.policy;
  }

  /** Whether the place has moved. Its old name stays in the settings, because another device may still write there. */
  hasMoved(place: string): boolean {
    return this.record?.moved.some((was) => covers(place, was)) ?? false;
  }

  /** Returns true if it found new places, whose files must then be recorded too. */
  private async scanOnce(arrived: Map<VaultPath, FoundFile>): Promise<boolean> {
    const { vault } = this;
    await this.requireSettings();
    const settings = vault.settingsFile.lastValid();
    if (settings.privateFolders.join("\0") !== this.places.join("\0")) this.places = settings.privateFolders;
    if (this.places.length === 0 && !existsSync(recordFile(vault, RECORD))) return false;

    const record = await followPlaces({
      vault,
      repository: this.repository,
      name: RECORD,
      places: this.places.flatMap(readingsOf),
      arrived,
      onMoved: (added, since) => this.hide(added, since),
    });
    if (record.at !== this.record?.at) this.record = record;
    return vault.settingsFile.lastValid().privateFolders.length > this.places.length;
  }

  private async hide(added: Map<string, string>, since: string | undefined): Promise<void> {
    const listed = await this.listedSince(since);
    // Skip a name that was listed before: another device followed this move, and the user then took the name off the
    // list.
    const fresh = [...added].filter(([now]) => !listed.some((place) => covers(place, now)));
    this.vault.settingsFile.hide(fresh.map(([now]) => now));
    for (const [now, was] of fresh) {
      addNotice(this.vault, now, gitMessages.stillPrivate({ was }));
    }
  }

  /** Every place that the settings have named in a commit after this one. */
  private async listedSince(commit: string | undefined): Promise<string[]> {
    const repository = await this.repository();
    if (!repository || !commit) return [];
    const places: string[] = [];
    for (const { hash } of await changesIn(repository, ["--ignore-missing", "HEAD", `^${commit}`], [SETTINGS_PATH])) {
      const bytes = await committedFile(repository, SETTINGS_PATH, hash);
      places.push(...(privacyIn((bytes && decode(bytes).text) ?? "")?.privateFolders ?? []));
    }
    return places;
  }

  private async requireSettings(): Promise<void> {
    if (this.hasAskedForSettings || !this.vault.settingsFile.isLost) return;
    this.hasAskedForSettings = true;
    const repository = await this.repository();
    if (repository) await recoverSettings(this.vault, repository);
  }
}
