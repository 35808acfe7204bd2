import { PrivacyPolicy } from "../../../daemon/core/privacy/policy.js";
import { Engine, type EngineParts } from "../../../daemon/engine/engine.js";
import type { LearningPlatform } from "../../../daemon/features/learning/platform.js";
import type { SyncPlatform } from "../../../daemon/features/sync/platform.js";
import type { Files } from "../../../daemon/kernel/ports/files.js";
import type { HistoryWriter } from "../../../daemon/kernel/ports/history.js";
import type { Models } from "../../../daemon/kernel/ports/models.js";
import type { NoteDates } from "../../../daemon/kernel/ports/note-dates.js";
import type { ChangeType } from "../../../daemon/kernel/writes/change-type.js";
import type { KeptSettings } from "../../../daemon/portable/settings-keeper.js";
import type { OpenVault, RuntimeDeps } from "../runtime.js";
import { AppIndex } from "./app-index.js";
import { appEmbedding } from "./embedder.js";
import { filesBelow } from "./file-list.js";
import { appMessages } from "./messages.js";
import { carrierOf } from "./neighbours.js";
import { noComputer, noProjects, noTranscripts, noWeb, rejecting, throwing } from "./no-computer.js";
import { VaultConfig } from "./vault-config.js";
import { VaultReads } from "./vault-reads.js";

const [refuse, fail] = [rejecting(appMessages.notSetUp), throwing(appMessages.notSetUp)];
const nothing = () => Promise.resolve(undefined);

/** A port that says, at every call but the given ones, that Notewell is not set up. */
const notSetUp = <Port extends object>(given: Partial<Port> = {}) =>
  new Proxy(given, { get: (_, name) => (name in given ? given[name as keyof Port] : refuse) }) as Port;

const noModels: Models = notSetUp<Models>({
  connection: () => undefined,
  open: nothing,
  spentToday: () => 0,
  unknownPriceNotices: () => [],
});

const noDates: NoteDates = {
  ...{ progress: undefined, update: nothing, waitForDates: nothing, save: nothing, close: nothing },
  warnings: () => [],
  halt: () => undefined,
};

/** An engine that only reads. It has no repository and no model, and saves nothing but its index. */
export async function openForSearch(deps: RuntimeDeps): Promise<OpenVault> {
  const { host, options } = deps;
  const reads = new VaultReads(host);
  let kept: KeptSettings | undefined;
  const config = new VaultConfig((path) => reads.read(path), options.configDir, {
    kept: () => kept,
    keep: (copy) => (kept = copy),
  });
  const [carrier] = await Promise.all([carrierOf(deps), config.reread()]);
  const { settings } = config;
  const index = new AppIndex(deps, config);
  const { indexer } = index;
  const state: EngineParts["adapters"]["state"] = {
    open: (_, schema) => ({ read: () => schema.parse({}), update: fail }),
  };
  const exists = (path: string) => indexer.catalog.files.has(path);

  const engine = new Engine({
    root: options.root ?? options.name,
    adapters: {
      deviceId: () => "",
      now: () => new Date(),
      files: notSetUp<Files>({
        read: (path) => reads.read(path),
        stat: (path) => reads.stat(path),
        scan: (folder) => filesBelow(host, folder),
        filesIn: async (folder) => [...(await filesBelow(host, folder)).keys()],
        isExecutable: () => false,
        storedName: (path) => path,
        readStart: (path) => reads.read(path),
        projectAt: nothing,
      }),
      history: notSetUp<HistoryWriter>({ isOpen: false, exposure: () => notSetUp() }),
      journal: notSetUp(),
      locks: notSetUp(),
      state,
      deviceState: state,
      deviceSettings: { read: () => undefined, write: fail },
      settings: {
        read: () => settings.read(),
        lastValid: () => settings.lastValid(),
        privatePlaces: [],
        followPrivate: () => config.rereadSettings(),
        policy: (current) => {
          const named = new PrivacyPolicy(current, [], exists);
          return new PrivacyPolicy(
            current,
            [...indexer.catalog.files.keys()].filter((path) => named.isPrivate(path)),
            exists,
          );
        },
      },
      models: noModels,
      projects: noProjects,
      http: noWeb,
    },
    platform: {
      ...noComputer(options.language),
      readTemplate: fail,
      sync: notSetUp<SyncPlatform>({
        staleSaveGuard: { change: { action: "none" } as ChangeType, observer: notSetUp() },
      }),
      learning: notSetUp<LearningPlatform>(noTranscripts),
      reading: notSetUp(),
      skills: notSetUp(),
      tidy: notSetUp(),
    },
    indexer,
    semantic: await appEmbedding(deps, indexer, undefined, state),
    ages: noDates,
    openRepository: nothing,
    storageWarnings: () => config.warnings(),
    // Nobody closes the watcher of an engine that only searches, and `filesChanged` already reaches the index.
    watch: () => ({ ready: nothing(), close: nothing }),
  });
  return { engine, carrier, setUp: refuse, filesChanged: (paths) => index.filesChanged(paths) };
}
