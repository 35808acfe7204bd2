import PQueue from "p-queue";
import type { DisplayText } from "../../core/i18n.js";
import { PrivacyPolicy } from "../../core/privacy/policy.js";
import type { FileAndReason } from "../../core/schemas.js";
import { decode } from "../../core/text/encodings.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { covers, isPrivate, readingsOf } from "../../core/vault/private-folders.js";
import { privacyIn, type Settings, SETTINGS_PATH } from "../../core/vault/settings.js";
import { indexMessages } from "../../kernel/indexing/messages.js";
import { gitMessages } from "../git/messages.js";
import type { SettingsKeeper } from "../settings-keeper.js";
import { followPlaces } from "./follow.js";
import type { FollowedVault, PlacesRecord, SeenFile } from "./record.js";

export interface PrivateHost<File extends SeenFile> {
  vault: FollowedVault<File>;
  settingsFile: SettingsKeeper;
  hasRecord(): boolean;
  exists(path: VaultPath): boolean;
  /** Called before each scan. */
  prepare(): Promise<void>;
  /** The settings file as each commit after this one left it. */
  settingsSince(commit: string): Promise<(Uint8Array | undefined)[]>;
  addNotice(path: string, reason: DisplayText): void;
}

/** Whether the indexer has found nothing but edits to files that are not private, which can move nothing. */
export const isOnlyPublicEdits = (changed: VaultPath[], added: Map<VaultPath, unknown>, settings: Settings) =>
  added.size === 0 && !changed.some((path) => isPrivate(settings, path));

/** Keeps private files private when they move, by tracking them and adding their new places to the settings. */
export class PrivatePlaces<File extends SeenFile> {
  /** The private places at the last scan. Whenever they change, a new array replaces this one. */
  places: string[] = [];
  private record: PlacesRecord | undefined;
  private readonly queue = new PQueue({ concurrency: 1 });
  private cached: { key: string; record: PlacesRecord | undefined; policy: PrivacyPolicy } | undefined;

  constructor(private readonly host: PrivateHost<File>) {}

  /** Call it before any note is shown. `arrived` are files that are new to the index, and may be copies. */
  follow(arrived = new Map<VaultPath, File>()): Promise<void> {
    return this.queue.add(async () => {
      while (await this.scanOnce(arrived));
    });
  }

  policy(settings: Settings): PrivacyPolicy {
    const { host } = this;
    const key = JSON.stringify([settings.folder, settings.privateFolders]);
    const record = settings.privateFolders.length > 0 ? (this.record ??= host.vault.readRecord()) : undefined;
    if (this.cached?.key !== key || this.cached.record !== record) {
      const files = Object.entries(record?.files ?? {}).flatMap(([path, { isOpened }]) => (isOpened ? [] : path));
      this.cached = { key, record, policy: new PrivacyPolicy(settings, files, (path) => host.exists(path)) };
    }
    return this.cached.policy;
  }

  /** The places that hide nothing. One that has moved stays in the settings, because another device may still write there. */
  warnings({ privateFolders }: Settings, indexed: ReadonlyMap<VaultPath, unknown> | undefined): FileAndReason[] {
    if (!indexed || privateFolders.length === 0) return [];
    const [paths, { moved }] = [[...indexed.keys()], this.record ?? this.host.vault.readRecord()];
    return privateFolders
      .filter((place) => !moved.some((was) => covers(place, was)))
      .filter((place) => !readingsOf(place).some((each) => paths.some((path) => covers(each, path))))
      .map((place) => ({ path: SETTINGS_PATH, reason: indexMessages.hidesNothing({ place }) }));
  }

  /** Returns true if it found new places, whose files must then be recorded too. */
  private async scanOnce(arrived: Map<VaultPath, File>): Promise<boolean> {
    const { host } = this;
    await host.prepare();
    const settings = host.settingsFile.lastValid();
    if (settings.privateFolders.join("\0") !== this.places.join("\0")) this.places = settings.privateFolders;
    if (this.places.length === 0 && !host.hasRecord()) return false;

    const record = await followPlaces({
      vault: host.vault,
      places: this.places.flatMap(readingsOf),
      arrived,
      onMoved: (added, since) => this.hide(added, since),
    });
    if (record.at !== this.record?.at) this.record = record;
    return host.settingsFile.lastValid().privateFolders.length > this.places.length;
  }

  private async hide(added: Map<string, string>, since: string | undefined): Promise<void> {
    const { host } = this;
    const listed = (since ? await host.settingsSince(since) : []).flatMap(
      (bytes) => privacyIn((bytes && decode(bytes).text) ?? "")?.privateFolders ?? [],
    );
    // Skip a name that was listed before: another device followed this move, and the user then took the name off the
    // list.
    const fresh = [...added].filter(([now]) => !listed.some((place) => covers(place, now)));
    host.settingsFile.hide(fresh.map(([now]) => now));
    for (const [now, was] of fresh) host.addNotice(now, gitMessages.stillPrivate({ was }));
  }
}
