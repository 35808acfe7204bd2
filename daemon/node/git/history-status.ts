import { detailOf } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";
import { leftOutMessages } from "../../portable/git/messages.js";
import type { FileAndReason } from "../../core/schemas.js";
import { checkRepositoryReady } from "./readiness.js";
import { lockHolder } from "./index-lock.js";
import { leftOut } from "./left-out.js";
import { CachedQuery, repositoryStamp } from "./cached-query.js";
import type { Repository } from "./repository.js";
import { submodulesIn } from "./status.js";

/** A pause is checked again this often, because it can end without any change in `.git`, as when git is reinstalled. */
const PAUSE_FRESH_MS = 30_000;

/** Reports on git cheaply enough to be polled. */
export class HistoryStatus {
  private readonly pauseReason: CachedQuery<DisplayText | undefined>;

  private readonly submodules: CachedQuery<string[]>;

  constructor(private readonly repository: Repository) {
    this.submodules = new CachedQuery(repository, () => submodulesIn(repository).catch(() => []));
    this.pauseReason = new CachedQuery(repository, () =>
      checkRepositoryReady(repository).then(({ paused }) => paused, detailOf),
    );
  }

  async leftOut(): Promise<FileAndReason[]> {
    const submodules = (await this.submodules.read()).map((path) => ({
      path: `${path}/`,
      reason: leftOutMessages.submodule(),
    }));
    return [...leftOut(this.repository), ...submodules];
  }

  async paused(): Promise<DisplayText | undefined> {
    const { repository } = this;
    // Halfway through our own commit, the index and the branch disagree as if something were staged.
    if (lockHolder(repository) === "us") return undefined;
    const stamp = repositoryStamp(repository);
    if ((await this.pauseReason.read()) === undefined) return undefined;
    const paused = await this.pauseReason.read(PAUSE_FRESH_MS);
    return paused !== undefined && repositoryStamp(repository) !== stamp ? this.paused() : paused;
  }
}
