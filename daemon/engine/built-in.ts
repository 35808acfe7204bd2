import * as z from "zod";
import { newChangeId } from "../kernel/writes/pending-changes.js";
import { SETTINGS_PATH } from "../core/vault/settings.js";
import { builtInLearning } from "../features/learning/portable/index.js";
import { builtInReading } from "../features/reading/portable/index.js";
import { builtInSkills } from "../features/skills/portable/index.js";
import type { SyncPlatform } from "../features/sync/platform.js";
import { builtInSync, type BuiltInSyncOptions, UNKNOWN_DEVICE } from "../features/sync/portable/index.js";
import { builtInTidy } from "../features/tidy/portable/index.js";
import type { Indexer } from "../kernel/indexing/indexer.js";
import type { Tip } from "../kernel/ports/history.js";
import { builtInHistory } from "../portable/git/history/index.js";
import type { BuiltInHost } from "../portable/git/host.js";
import { builtInDates } from "../portable/git/queries/dates.js";
import type { Engine } from "./engine.js";

export interface BuiltInOptions extends BuiltInSyncOptions {
  indexer: Indexer;
  /** Another program copies the vault, so this device leaves the set-up files and the runner's work to another. */
  isCarried?: boolean;
}

const setUpRecord = z.object({
  /** Whether the repository had no commit when it was first seen. After a kill, that could no longer be told. */
  isNewRepository: z.boolean().optional(),
  /** The scope for which the first commit has been made. */
  adopted: z.string().optional(),
  hasFiles: z.boolean().default(false),
});

/** The vault counts as set up elsewhere, so this device is the runner only if the settings name it. */
function neverFirst(sync: SyncPlatform): SyncPlatform {
  const setUps = () => Promise.resolve([{ date: new Date(0).toISOString(), device: UNKNOWN_DEVICE }]);
  return { ...sync, openSyncer: async (deps) => Object.assign(await sync.openSyncer(deps), { setUps }) };
}

/**
 * Every part of an engine that needs git, on the built-in git. The host adds what needs only files to `learning`,
 * `skills` and `agents`.
 */
export function builtInParts(host: BuiltInHost, { indexer, isCarried = false, ...syncOptions }: BuiltInOptions) {
  const history = builtInHistory(host);
  const [sync, skills] = [builtInSync(host, history, syncOptions), builtInSkills(host, history)];
  const record = host.state.open("built-in-set-up", setUpRecord);

  /** The first commit can never be undone, so it must not be the user's first capture. */
  async function beginHistory(tip: Tip): Promise<Tip | undefined> {
    const about = { id: newChangeId(), summary: "Begin this device's history", device: host.deviceId() };
    const commit = () =>
      history.commit(tip, [], { ...about, actor: "user", action: "adopt" }, () => Promise.resolve(true));
    return tip.head !== undefined || (await commit()) ? tip : undefined;
  }

  /** Commits the vault as it is, then adds Notewell's own files. After a kill, it goes on from where it was. */
  async function setUp({ kernel: { writes }, features }: Engine): Promise<void> {
    const { adopted, hasFiles } = record.read();
    if (adopted === host.scope && (hasFiles || isCarried)) return;
    const isEmpty = (await history.head()) === undefined;
    record.update((data) => (data.isNewRepository ??= isEmpty));
    const isUnderWay = (await writes.pending.all()).some(({ request }) => request.action === "setup");
    // Settings that a private repository has not seen were copied here with a vault that another device set up.
    const isSetUp = (await history.tracks(SETTINGS_PATH)) || (!host.isShared && host.settingsFile?.isLost === false);
    const isNew = !isSetUp && !isUnderWay;
    const isFirst = isEmpty || (adopted !== undefined && adopted !== host.scope);
    const paused = await writes.flush(isNew || isFirst ? "adopt" : "commit");
    if (isCarried && !paused) await writes.atTip(beginHistory);
    if (isNew && !isCarried) {
      await features.vault.setUp({
        samples: false,
        starterSkills: true,
        isNewRepository: record.read().isNewRepository ?? false,
        tracksObsidian: await history.tracks(".obsidian"),
      });
    }
    if (!paused) record.update((data) => Object.assign(data, { adopted: host.scope, hasFiles: isSetUp || !isCarried }));
  }

  return {
    history,
    ages: builtInDates(host, indexer, history),
    sync: isCarried ? neverFirst(sync) : sync,
    learning: builtInLearning(host, history),
    reading: builtInReading(host, history),
    skills,
    agents: { hasNoOtherSource: () => skills.hasNoOtherSource(), editsMadeHere: skills.editsMadeHere.bind(skills) },
    tidy: builtInTidy(host, history),
    setUp,
  };
}
