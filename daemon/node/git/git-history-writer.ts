import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Edit } from "../../core/changes/overlay.js";
import type { DisplayText } from "../../core/i18n.js";
import { Layout } from "../../core/vault/layout.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Settings } from "../../core/vault/settings.js";
import type { CommitDescription, HistoryWriter, Tip } from "../../kernel/ports/history.js";
import { Device } from "../disk/device.js";
import { addNotice } from "../disk/notices.js";
import { VaultFolder } from "../disk/vault-folder.js";
import { commitEdits } from "./commit-edits.js";
import { filtersOf } from "./filters.js";
import { GitHistory } from "./git-history.js";
import { type CommitRules, frozenAmong } from "./ignore-rules.js";
import { lockHolder, unlockIndex } from "./index-lock.js";
import { LazyRepository } from "./lazy-repository.js";
import { leftOutMessages } from "../../portable/git/messages.js";
import { LocalPlaces } from "./moves/local-places.js";
import { checkRepositoryReady } from "./readiness.js";
import { repairNotice, repairRepository } from "./repair.js";
import { recoverSettings, restoreEmptied, restoreRules, restoreSettings, vitalFiles } from "./restore-own-files.js";
import { snapshot } from "./snapshot.js";
import { statusOf } from "./status.js";
import { resumeCheckOut } from "./sync/check-out.js";
import { isCheckingOut } from "./sync/checkout-journal.js";

/** The side of the `History` port that commits and recovers. */
export class GitHistoryWriter extends GitHistory implements HistoryWriter {
  constructor(
    repository: LazyRepository,
    private readonly vault: VaultFolder,
    private readonly device: Device,
  ) {
    super(repository);
  }

  async recover(): Promise<void> {
    const repository = await this.repository.open();
    await unlockIndex(repository);
    rmSync(join(repository.stateFolder, "scratch"), { recursive: true, force: true });
  }

  async ready(): ReturnType<HistoryWriter["ready"]> {
    const repository = await this.repository.open();
    // An editor's `git status` takes git's lock for an instant, which is no reason to pause.
    const wasLocked = lockHolder(repository) === "other";
    const readiness = await checkRepositoryReady(repository);
    if (readiness.paused === undefined) return { ok: true, value: readiness };
    return { ok: false, reason: readiness.paused, isBrief: wasLocked || lockHolder(repository) === "other" };
  }

  async isCheckingOut(): Promise<boolean> {
    return isCheckingOut(await this.repository.open());
  }

  async finishCheckOut(tip: Tip): Promise<void> {
    const repository = await this.repository.open();
    await resumeCheckOut({ vault: this.vault, repository, layout: this.rules().layout }, tip, this.device.home);
  }

  async restoreOwnFiles(): Promise<void> {
    const [vault, repository] = [this.vault, await this.repository.open()];
    await recoverSettings(vault, repository);
    const { layout } = this.rules();
    await restoreEmptied(vault, repository, layout, vitalFiles(vault, layout));
  }

  async commitUserEdits(tip: Tip, isAdopting: boolean): ReturnType<HistoryWriter["commitUserEdits"]> {
    const [vault, repository] = [this.vault, await this.repository.open()];
    await restoreSettings(vault, repository);
    const rules = this.rules();
    let status = await statusOf(repository);
    const edited = status.changed.flatMap(({ path, isTracked }) => (isTracked ? path : []));
    const deleted = status.changed.flatMap(({ path, isDeleted }) => (isDeleted ? path : []));
    const restored = [
      await restoreEmptied(vault, repository, rules.layout, edited),
      await restoreRules(vault, repository, deleted),
    ];
    // With its ignore rules back, git sees other files.
    if (restored.includes(true)) status = await statusOf(repository);
    return snapshot(repository, tip, status, { ...rules, device: this.device.id, isAdopting });
  }

  async ignored(paths: string[], settings: Settings): Promise<string[]> {
    const repository = await this.repository.open();
    const [untracked, frozen] = await Promise.all([
      repository.ignored(paths),
      frozenAmong(repository, paths, { ...settings, layout: new Layout(settings.folder) }),
    ]);
    // An ignored folder that was renamed matches no rule, but stays out of git until the user decides.
    const local = new LocalPlaces(repository);
    await local.follow(paths);
    return [...new Set([...untracked, ...frozen, ...paths.filter((path) => local.heldAbove(path))])];
  }

  async lockedReason(path: VaultPath): Promise<DisplayText | undefined> {
    const filter = (await filtersOf(await this.repository.open(), [path])).get(path);
    return filter?.effect === "locked" ? leftOutMessages.filterLocked({ name: filter.name }) : undefined;
  }

  async commit(
    tip: Tip,
    edits: Edit[],
    about: CommitDescription,
    writeFiles: () => Promise<boolean>,
  ): Promise<boolean> {
    return commitEdits(await this.repository.open(), tip, edits, about, writeFiles);
  }

  async repair(): Promise<boolean> {
    const { repairs, isHealthy } = await repairRepository(this.vault, this.device.env);
    if (!isHealthy || repairs.length === 0) return false;
    addNotice(this.vault, ".git", repairNotice(repairs));
    return true;
  }

  /** Edits are still committed while the settings are invalid, so the last valid ones apply then. */
  private rules(): CommitRules {
    const { folder, conversationsInGit } = this.vault.settingsFile.lastValid();
    return { layout: new Layout(folder), conversationsInGit };
  }
}
