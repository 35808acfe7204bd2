import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../../core/i18n.js";
import { type Entry, SUBMODULE_MODE } from "../../../core/merge/tree.js";
import { fileNameOf, foldedPath, folderOf, isWithin } from "../../../core/vault/paths.js";
import { readIfThere } from "../../disk/files.js";
import { hiddenAreaOf, isDeviceState, needsOptIn } from "../../../portable/git/keep-out.js";
import { type Arrival, obstacleAt, type CheckoutTarget } from "./arrival.js";
import { gitSyncMessages } from "../../../portable/git/checkout/messages.js";
import { reasonInForeignName } from "../../../portable/git/checkout/names.js";
import { withheldPaths } from "./withheld.js";

/** Decides which incoming files this device accepts. Pushing to the remote must not let anyone run code here. */
export class IncomingFileFilter {
  private readonly trackedAreas = new Set<string>();
  private readonly spellings = new Map<string, Set<string>>();

  constructor(
    private readonly target: CheckoutTarget,
    indexed: Map<string, Entry & { isSkipped: boolean }>,
    arrivals: Arrival[],
    private readonly options: { allowHidden: boolean; deviceHome: string },
  ) {
    const withheld = withheldPaths(target.repository);
    for (const [path, { isSkipped }] of indexed) {
      if (!isSkipped && !withheld.has(path) && needsOptIn(path)) this.trackedAreas.add(hiddenAreaOf(path));
    }
    for (const path of [...indexed.keys(), ...arrivals.map((arrival) => arrival.path)]) {
      const folded = foldedPath(path);
      this.spellings.set(folded, (this.spellings.get(folded) ?? new Set<string>()).add(path));
    }
  }

  /** Why nothing at this path may be touched, whatever the disk holds. */
  forbids(path: string): Message | undefined {
    const inName = reasonInForeignName(path);
    if (inName) return inName;
    const { vault, repository } = this.target;
    const folded = (file: string) => foldedPath(file).replaceAll("\\", "/");
    // The device's home and git's folder can be inside the vault. One that is around the vault, as the home is around the
    // sample vault, keeps none of its own files there.
    const isPrivate = [this.options.deviceHome, repository.commonFolder]
      .map(folded)
      .some((folder) => isWithin(folder, folded(vault.root)) && isWithin(folded(join(vault.root, path)), folder));
    return isDeviceState(path) || isPrivate ? gitSyncMessages.deviceState() : undefined;
  }

  refuses({ path, after }: Arrival): Message | undefined {
    if (after?.mode === "120000") return gitSyncMessages.symbolicLink();
    if (after?.mode === SUBMODULE_MODE) return gitSyncMessages.submodule();
    if (needsOptIn(path) && !this.options.allowHidden && !this.trackedAreas.has(hiddenAreaOf(path))) {
      return gitSyncMessages.hidden({ area: hiddenAreaOf(path) });
    }
    return undefined;
  }

  /** Returns the other file that this name opens, on a disk that ignores letter case or Unicode form. */
  twinOf(path: string): string | undefined {
    const twin = [...this.spellings.get(foldedPath(path))!].find((each) => each !== path);
    const { root } = this.target.vault;
    if (twin === undefined || obstacleAt(this.target, path) || !readIfThere(join(root, path))) return undefined;
    return readdirSync(join(root, folderOf(path))).includes(fileNameOf(path)) ? undefined : twin;
  }
}
