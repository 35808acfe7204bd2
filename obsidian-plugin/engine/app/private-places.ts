import type * as z from "zod";
import type { DisplayText } from "../../../daemon/core/i18n.js";
import { LIMITS } from "../../../daemon/core/limits.js";
import { comparableText } from "../../../daemon/core/text/encodings.js";
import { sketchOf } from "../../../daemon/core/text/sketch.js";
import { isNotePath, isWithin, type VaultPath } from "../../../daemon/core/vault/paths.js";
import { covers, readingsOf } from "../../../daemon/core/vault/private-folders.js";
import { type Settings, SETTINGS_PATH } from "../../../daemon/core/vault/settings.js";
import type { SourceFile } from "../../../daemon/kernel/ports/note-source.js";
import type { State } from "../../../daemon/kernel/ports/state.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import type { BuiltInRepository } from "../../../daemon/portable/git/repository.js";
import { isOnlyPublicEdits, PrivatePlaces } from "../../../daemon/portable/moves/private-places.js";
import {
  type FollowedVault,
  type PlacesRecord,
  placesRecord,
  type SeenFile,
} from "../../../daemon/portable/moves/record.js";
import { filesBelow, type VaultFile } from "./file-list.js";
import type { VaultApi } from "./vault-api.js";
import type { VaultConfig } from "./vault-config.js";

interface PrivateDeps {
  vault: Rpc<VaultApi>;
  config: VaultConfig;
  state: State;
  repository: BuiltInRepository;
  /** Whether the index has a file at this path. */
  isIndexed: (path: VaultPath) => boolean;
  addNotice: (path: string, reason: DisplayText) => void;
}

/**
 * Follows private folders and notes by the daemon's own rules. A file that Obsidian renames is known by its id, and one
 * that moved while the app was closed, or by a sync, is known by its longest lines.
 */
export function appPrivatePlaces({ vault, config, state, repository, isIndexed, addNotice }: PrivateDeps) {
  const { graph } = repository;
  const saved = state.open("private-files", placesRecord as unknown as z.ZodType<PlacesRecord>);
  const session = Math.random().toString(36).slice(2);
  let [files, folders] = [new Map<VaultPath, SeenFile>(), new Map<VaultPath, number>()];

  /** A rename leaves no time on a phone. It does leave a path that is new to the index, or else the size of a private file. */
  const seen = ({ path, id, ...file }: VaultFile, sizes?: Set<number>): SeenFile => ({
    ...file,
    identity: `${session} ${id}`,
    changedMs: !isIndexed(path) || sizes?.has(file.size) ? Infinity : file.modifiedMs,
  });
  const where = (isWanted: (path: VaultPath) => boolean) => new Map([...files].filter(([path]) => isWanted(path)));

  const followed: FollowedVault<SeenFile> = {
    readRecord: () => structuredClone(saved.read()),
    saveRecord: (record) => saved.update((data) => Object.assign(data, structuredClone(record))),
    async filesAt(places) {
      const [listed, listedFolders] = await Promise.all([filesBelow(vault, ""), vault.folders()]);
      const sizes = new Set(Object.values(saved.read().files).map(({ size }) => size));
      files = new Map([...listed].map(([path, file]) => [path, seen(file, sizes)]));
      folders = new Map(listedFolders);
      return where((path) => places.some((place) => covers(place, path)));
    },
    scan: (folder) => Promise.resolve(where((path) => isWithin(path, folder))),
    async textOf(path, { size }) {
      const bytes = isNotePath(path) && size <= LIMITS.noteBytes && (await vault.readFile(path).catch(() => undefined));
      return bytes ? comparableText(bytes) : "";
    },
    folderIdentity: (folder) => (folders.has(folder) ? `${session} ${folders.get(folder)}` : ""),
    head: () => repository.head(),
    // With no paths, more files are examined, so a commit that is no longer here exposes nothing.
    pathsIn: async (commit) => new Set(commit ? (await graph.entriesIn(commit).catch(() => undefined))?.keys() : []),
    async filesInHistory(place) {
      const commit = await repository.head();
      if (!commit) return undefined;
      const held = [...(await graph.entriesIn(commit))].filter(([path]) => isNotePath(path) && covers(place, path));
      const absent = await repository.objects.missing(held.map(([, { id }]) => id));
      const here = held.filter(([, { id }]) => !absent.includes(id));
      const blobs = await graph.readObjects(here.map(([, { id }]) => id));
      const past = here.map(([path, { id }]) => {
        const bytes = blobs.get(id)!;
        return [
          path,
          { stamp: "", identity: "", size: bytes.length, sketch: sketchOf(comparableText(bytes)) },
        ] as const;
      });
      return past.length > 0 ? { at: 1, commit, files: new Map(past) } : undefined;
    },
  };

  async function settingsSince(commit: string): Promise<Uint8Array[]> {
    const ids = new Set<string>();
    for (const { paths } of await graph.stepsOf(
      await graph.commitsBetween(commit, (await repository.head())!),
      "plain",
    )) {
      const id = paths.get(SETTINGS_PATH)?.after?.id;
      if (id) ids.add(id);
    }
    const absent = await repository.objects.missing([...ids]);
    return [...(await graph.readObjects([...ids].filter((id) => !absent.includes(id)))).values()];
  }

  const places = new PrivatePlaces({
    vault: followed,
    settingsFile: config.settings,
    hasRecord: () => saved.read().searched.length > 0,
    exists: isIndexed,
    prepare: () => config.rereadSettings(),
    // Without these versions, a moved folder only stays private longer.
    settingsSince: (commit) => settingsSince(commit).catch(() => []),
    addNotice,
  });

  async function followPrivateFiles(changed: VaultPath[], added: Map<VaultPath, SourceFile>, settings: Settings) {
    const wanted = [...new Set(settings.privateFolders.flatMap(readingsOf))].sort();
    const isRecorded = wanted.join("\0") === [...new Set(saved.read().searched)].sort().join("\0");
    if (isRecorded && (wanted.length === 0 || isOnlyPublicEdits(changed, added, settings))) return false;
    await places.follow(new Map([...added].map(([path, file]) => [path, seen(file as VaultFile)])));
    return true;
  }

  return { places, followPrivateFiles, warnings: places.warnings.bind(places) };
}
