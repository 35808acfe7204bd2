import { accessSync, constants } from "node:fs";
import { detailOf } from "../core/errors.js";
import { type DisplayText, type Language, render } from "../core/i18n.js";
import { causeOf } from "../core/system-errors.js";
import { SETTINGS_PATH } from "../core/vault/settings.js";
import type { Status } from "../features/api.js";
import { connectionFinding } from "../features/learning/connection-check.js";
import type { Device } from "../node/disk/device.js";
import { waitForLock } from "../node/disk/lock.js";
import type { VaultFolder } from "../node/disk/vault-folder.js";
import { ProcessEmbedder } from "../node/embed/embedder.js";
import { readModelCard } from "../node/embed/model-cache.js";
import { isSemanticOff, modelChoiceOf } from "../node/embed/model-source.js";
import { Git, MIN_GIT_VERSION } from "../node/git/git.js";
import { repairNotice, repairRepository } from "../node/git/repair.js";
import { Repository } from "../node/git/repository.js";
import { installation } from "../node/installation.js";
import { DeviceModels } from "../node/llm/device-models.js";
import { doctorMessages } from "./messages.js";

export interface Check {
  name: string;
  /** `warning` means that something is turned off or unfinished, and `failed` that it is broken. */
  state: "ok" | "warning" | "failed";
  detail: string;
}

type Finding = [state: Check["state"], detail: DisplayText];

const LOCK_WAIT_MS = 30_000;
const MIN_VERSIONS = { node: "20.19", git: MIN_GIT_VERSION };

function versionFinding(version: string, minimum: string): Finding {
  const isOld = version.localeCompare(minimum, "en", { numeric: true }) < 0;
  return isOld ? ["failed", doctorMessages.tooOld({ version, minimum })] : ["ok", version];
}

/** Checks each part by using it. A check that fails does not stop the others. */
export async function examine(
  device: Device,
  findVault: () => VaultFolder,
  statusOf: (vault: VaultFolder) => Promise<Status>,
  language: Language = "en",
): Promise<Check[]> {
  const checks: Check[] = [];
  const check = async (name: string, test: () => Finding | Promise<Finding>) => {
    const [state, detail] = await Promise.resolve()
      .then(test)
      .catch((error: unknown): Finding => ["failed", detailOf(error)]);
    checks.push({ name, state, detail: render(detail, language) });
    return state !== "failed";
  };

  await check("Node.js", () => versionFinding(process.versions.node, MIN_VERSIONS.node));
  await check("git", async () =>
    versionFinding((await new Git(".", device.env).text(["version"])).replace("git version ", ""), MIN_VERSIONS.git),
  );
  await check("device", () => ["ok", doctorMessages.device({ id: device.id, home: device.home })]);
  await check("model", () => modelFinding(device));
  await check("learning", () => connectionFinding(new DeviceModels(device)));
  if (!(await check("vault", () => vaultFinding(findVault())))) return checks;
  await check("repository", () => repositoryFinding(findVault(), device));

  let status: Status | undefined;
  await check("index", async () => indexFinding((status = await statusOf(findVault()))));
  if (!status) return checks;
  const { daemon, plugin, history, sync } = status;
  await check("daemon", () => {
    if (daemon) return ["ok", doctorMessages.running({ url: daemon.url })];
    return plugin ? ["ok", doctorMessages.inPlugin()] : ["warning", doctorMessages.notRunning()];
  });
  await check("history", () => historyFinding(findVault(), device, history, plugin));
  await check("sync", () => syncFinding(sync));
  return checks;
}

function syncFinding({ state, reason = "", remote = "", conflicts }: Status["sync"]): Finding {
  if (state === "off") return ["ok", doctorMessages.off({ reason })];
  if (reason) return ["warning", doctorMessages[state]({ reason })];
  if (conflicts.length > 0) return ["warning", doctorMessages.conflicts({ count: conflicts.length })];
  return ["ok", doctorMessages.syncsWith({ remote })];
}

async function modelFinding(device: Device): Promise<Finding> {
  if (isSemanticOff(device)) return ["warning", doctorMessages.semanticOff()];
  const choice = modelChoiceOf(device);
  if (!readModelCard(choice)) {
    return ["warning", doctorMessages.notDownloaded({ model: choice.name, hub: choice.hub })];
  }
  const embedder = new ProcessEmbedder(choice, installation.embedWorker);
  try {
    await embedder.embed(["a test"], "query");
    return ["ok", doctorMessages.modelRuns({ model: choice.name })];
  } catch (error) {
    return [
      "failed",
      doctorMessages.modelFails({ model: choice.name, cause: detailOf(error), folder: choice.cacheFolder }),
    ];
  } finally {
    embedder.unload();
  }
}

function vaultFinding(vault: VaultFolder): Finding {
  vault.settings();
  try {
    accessSync(vault.root, constants.W_OK);
  } catch (error) {
    return ["failed", doctorMessages.notWritable({ root: vault.root, cause: causeOf(error) })];
  }
  const warnings = vault.settingsFile.warnings();
  if (warnings.length === 0) return ["ok", vault.root];
  const problems = warnings.reduce((first, second) => doctorMessages.both({ first, second }));
  return ["warning", doctorMessages.inFile({ path: SETTINGS_PATH, problems })];
}

async function repositoryFinding(vault: VaultFolder, device: Device): Promise<Finding> {
  const release = await waitForLock(vault, "write", LOCK_WAIT_MS);
  if (!release) return ["warning", doctorMessages.notChecked()];
  const { repairs, isHealthy } = await repairRepository(vault, device.env).finally(release);
  if (!isHealthy) return ["failed", doctorMessages.damaged()];
  return repairs.length > 0 ? ["warning", repairNotice(repairs)] : ["ok", doctorMessages.undamaged()];
}

function indexFinding({ notes, skipped, warnings }: Status): Finding {
  const problems = skipped.length + warnings.length;
  return problems === 0
    ? ["ok", doctorMessages.notes({ notes })]
    : ["warning", doctorMessages.notesAndProblems({ notes, problems })];
}

async function historyFinding(
  vault: VaultFolder,
  device: Device,
  { paused, waiting }: Status["history"],
  plugin: Status["plugin"],
): Promise<Finding> {
  const repository = await Repository.find(vault, device.env);
  if (!repository && plugin) return ["warning", doctorMessages.historyOff()];
  if (!repository) return ["failed", doctorMessages.noRepository()];
  if (paused) return ["warning", doctorMessages.paused({ reason: paused })];
  return waiting.length > 0
    ? ["warning", doctorMessages.waiting({ count: waiting.length })]
    : ["ok", doctorMessages.commitsGoTo({ repository: repository.top })];
}
