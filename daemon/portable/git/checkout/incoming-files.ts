import type { Message } from "../../../core/i18n.js";
import { SUBMODULE_MODE } from "../../../core/merge/tree.js";
import { foldersAbove } from "../../../core/vault/paths.js";
import type { View } from "../history/ignored.js";
import { trackedAreasOf } from "../history/listing.js";
import { builtInMessages } from "../history/messages.js";
import type { PathRules } from "../history/path-rules.js";
import { isPluginFolder, type Tracked } from "../history/workspace.js";
import { hiddenAreaOf, isDeviceState, needsOptIn } from "../keep-out.js";
import type { Arrival } from "./arrival.js";
import { gitSyncMessages } from "./messages.js";
import { reasonInForeignName } from "./names.js";

/** Decides which incoming files this device accepts. Pushing to the remote must not let anyone run code here. */
export class IncomingFiles {
  private readonly trackedAreas: Set<string>;
  private readonly spellings = new Map<string, string[]>();

  constructor(
    private readonly view: View,
    private readonly incoming: { files: Tracked; rules: PathRules },
    private readonly skipped: Set<string>,
    private readonly allowHidden: boolean,
  ) {
    this.trackedAreas = trackedAreasOf(view.tracked, skipped);
    for (const path of new Set([...view.tracked.keys(), ...incoming.files.keys()])) {
      const folded = view.workspace.folded(path);
      if (!this.spellings.get(folded)?.push(path)) this.spellings.set(folded, [path]);
    }
  }

  /** Why nothing at this path may be touched, whatever the vault holds. */
  forbids(path: string): Message | undefined {
    const slashed = path.replaceAll("\\", "/");
    return (
      reasonInForeignName(path) ??
      (isDeviceState(slashed) || isPluginFolder(slashed) ? gitSyncMessages.deviceState() : undefined)
    );
  }

  async refuses({ path, base, after }: Arrival): Promise<Message | undefined> {
    if (after?.mode === "120000") return gitSyncMessages.symbolicLink();
    if (after?.mode === SUBMODULE_MODE) return builtInMessages.submodule();
    if (after && needsOptIn(path) && !this.allowHidden && !this.trackedAreas.has(hiddenAreaOf(path))) {
      return builtInMessages.hidden({ area: hiddenAreaOf(path) });
    }
    // Git holds a cipher or a pointer for such a file, which must be neither written over its text nor compared with it.
    const filter =
      (base && (await this.view.rules.attributesOf(path)).filter) ??
      (after && (await this.incoming.rules.attributesOf(path)).filter);
    return filter ? builtInMessages.filter({ name: filter }) : undefined;
  }

  /** Returns the other file that this name opens, on a disk that ignores letter case or Unicode form. */
  async twinOf({ path, base, after }: Arrival): Promise<string | undefined> {
    const { workspace } = this.view;
    const { workTree } = workspace.host;
    const twins = this.spellings.get(workspace.folded(path))?.filter((each) => each !== path) ?? [];
    if (twins.length === 0) return undefined;
    // Obsidian composes every name, so the listing below cannot tell these apart. The one that is here already stays.
    const composed = workspace.composed(path);
    const variant = twins.find((twin) => workspace.composed(twin) === composed && this.incoming.files.has(twin));
    const isHere = variant !== undefined && this.view.tracked.has(variant) && !this.skipped.has(variant);
    if (variant && after && !base && (isHere || path !== composed)) return variant;
    if (!(await workTree.stat(path))) return undefined;
    const parts = path.split("/");
    for (const [depth, folder] of ["", ...foldersAbove(path)].entries()) {
      const { files, folders } = await workTree.list(folder);
      const isPart = (name: string) => workspace.composed(name) === workspace.composed(parts[depth]!);
      if ([...files, ...folders].some(isPart)) continue;
      // A folder that is only spelled differently is no clash if the file came as this path.
      if (depth === parts.length - 1 || !base) return twins[0];
    }
    return undefined;
  }
}
