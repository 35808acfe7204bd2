import { detailOf } from "../../../daemon/core/errors.js";
import { MEGABYTE } from "../../../daemon/core/limits.js";
import { SETTINGS_PATH } from "../../../daemon/core/vault/settings.js";
import { builtInParts } from "../../../daemon/engine/built-in.js";
import { Engine } from "../../../daemon/engine/engine.js";
import type { Models } from "../../../daemon/kernel/ports/models.js";
import type { NoteDates } from "../../../daemon/kernel/ports/note-dates.js";
import type { VaultSettings } from "../../../daemon/kernel/ports/settings.js";
import type { BuiltInHost } from "../../../daemon/portable/git/host.js";
import { createRepository } from "../../../daemon/portable/git/open.js";
import type { PluginKeys } from "../keys/index.js";
import type { Choices } from "../protocol.js";
import type { OpenVault, RuntimeDeps } from "../runtime.js";
import { readTemplate } from "../template.js";
import { AppIndex } from "./app-index.js";
import { appEmbedding } from "./embedder.js";
import { learningFiles, skillFiles } from "./file-platforms.js";
import { openLocalFolder } from "./local-folder.js";
import { appMessages } from "./messages.js";
import { carrierOf } from "./neighbours.js";
import { noComputer, noProjects, noWeb, rejecting } from "./no-computer.js";
import { noticesIn } from "./notices.js";
import { appPrivatePlaces } from "./private-places.js";
import { deviceIdOf, type DeviceRecords } from "./this-device.js";
import { keptIn, VaultConfig } from "./vault-config.js";
import { LOCAL_FOLDER } from "./vault-reads.js";

const PHONE_GIT_CACHE_BYTES = 12 * MEGABYTE;
const DATES_WAIT_MS = 400;

/** Opens what is on storage. The calls are slow on a phone, so all that can be asked at once is. */
async function openStorage(deps: RuntimeDeps, now: () => Date) {
  const { host, options } = deps;
  const deviceId = await deviceIdOf(host);
  const local = await openLocalFolder(host, deviceId, (path) => path === SETTINGS_PATH && config.rereadSettings());
  // The settings are read only after a write that a kill cut short has been completed.
  const read = (path: string) => (path === SETTINGS_PATH ? local.files.read(path) : host.readFile(path));
  const config: VaultConfig = new VaultConfig(read, options.configDir, keptIn(local.state));
  const [repository] = await Promise.all([
    createRepository(local.git, { now, ...(options.isPhone && { cacheBytes: PHONE_GIT_CACHE_BYTES }) }),
    config.reread(),
  ]);
  return { deviceId, local, config, repository };
}

/** The saved connection still shows, but nothing can be sent to it. */
const withoutCalls = (models: Models): Models => ({
  connection: () => models.connection(),
  open: () => (models.connection() ? rejecting(appMessages.confirmPrivate)() : Promise.resolve(undefined)),
  spentToday: () => models.spentToday(),
  setPrice: (model, price) => models.setPrice(model, price),
  recheckLocalModels: () => models.recheckLocalModels(),
  unknownPriceNotices: () => models.unknownPriceNotices(),
});

/** A recall does not wait long for history to be read. It says so if some dates may still be wrong. */
function impatient(dates: NoteDates): NoteDates {
  const wait = dates.waitForDates.bind(dates);
  return Object.assign(dates, {
    waitForDates: (ms: number) => wait(ms === Infinity ? ms : Math.min(ms, DATES_WAIT_MS)),
  });
}

/** The whole engine on Obsidian's API, with a repository of its own. A `.git` in the vault is never touched. */
export async function openVault(
  deps: RuntimeDeps,
  { keys, ...device }: DeviceRecords & { keys: PluginKeys },
  choices: Choices,
): Promise<OpenVault> {
  const { host, options, now = () => new Date() } = deps;
  const [{ deviceId, local, config, repository }, carrier] = await Promise.all([
    openStorage(deps, now),
    carrierOf(deps),
  ]);
  const { state, workTree, journal, locks } = local;
  const isCarried = carrier !== undefined && !choices.syncsAnyway;
  // Obsidian Sync leaves out hidden folders, so a settings file here says nothing about the one on the computer.
  const asksPrivateFolders =
    !choices.confirmsPrivateFolders && (carrier === "obsidian-sync" || (isCarried && config.settings.isLost));

  const notices = noticesIn(state);
  const isIndexed = (path: string): boolean => index.indexer.catalog.files.has(path);
  const privacy = appPrivatePlaces({ vault: host, config, state, repository, isIndexed, addNotice: notices.add });
  const index = new AppIndex(deps, config, privacy);
  const { indexer } = index;
  const settings: VaultSettings = {
    read: () => config.settings.read(),
    lastValid: () => config.settings.lastValid(),
    get privatePlaces() {
      return privacy.places.places;
    },
    followPrivate: () => privacy.places.follow(),
    policy: (current) => privacy.places.policy(current),
  };

  const gitHost: BuiltInHost = {
    ...{ repository, workTree, state, settings, now },
    deviceId: () => deviceId,
    scope: choices.history && !isCarried ? "vault" : "own-files",
    isShared: false,
    isUnsaved: (path) => engine.kernel.unsaved.has(path),
    settingsFile: config.settings,
    addNotice: notices.add,
  };
  const git = builtInParts(gitHost, {
    ...{ indexer, isCarried },
    send: (request) => host.send(request),
    tokenFor: keys.tokenFor,
    offReason: isCarried ? appMessages.carried() : choices.history ? undefined : appMessages.needsHistory(),
  });
  const [skills, elsewhere] = [skillFiles(local), noComputer(options.language)];

  const engine: Engine = new Engine({
    root: options.root ?? options.name,
    adapters: {
      ...{ ...device, now, journal, locks, state, settings },
      deviceId: () => deviceId,
      files: { ...local.files, read: skills.read },
      history: git.history,
      models: asksPrivateFolders ? withoutCalls(keys.models) : keys.models,
      projects: noProjects,
      http: noWeb,
    },
    platform: {
      ...elsewhere,
      readTemplate,
      sync: git.sync,
      learning: { ...git.learning, ...learningFiles(local, deviceId, () => repository.head()) },
      reading: git.reading,
      skills: { ...git.skills, ...skills.platform },
      agents: { ...elsewhere.agents, ...git.agents },
      tidy: git.tidy,
    },
    indexer,
    semantic: await appEmbedding(deps, indexer, choices, state),
    ages: impatient(git.ages),
    openRepository: () => Promise.resolve(),
    storageWarnings: () => [
      ...config.warnings(),
      ...(state.failure
        ? [{ path: LOCAL_FOLDER, reason: appMessages.cannotSave({ cause: detailOf(state.failure) }) }]
        : []),
      ...(asksPrivateFolders ? [{ path: SETTINGS_PATH, reason: appMessages.confirmPrivate() }] : []),
      ...notices.all(),
    ],
    watch: (events) => index.watch(events),
  });
  // A sync or a change can bring other settings, and Obsidian sends no event for them.
  engine.kernel.events.on("commit", () => index.followConfig());

  return {
    ...{ engine, carrier, asksPrivateFolders },
    git: "built-in",
    setUp() {
      // The index opens meanwhile, so that recall does not wait for the first commit.
      void engine.index.ready();
      return git.setUp(engine);
    },
    filesChanged: (paths) => index.filesChanged(paths),
    save: async () => void (await Promise.all([state.save(), device.deviceState.save(), git.ages.save()])),
  };
}
