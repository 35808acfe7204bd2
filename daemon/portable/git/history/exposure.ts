import type { Exposure } from "../../../core/changes/plan.js";
import { originalOf } from "../../../core/vault/conflict-copy.js";
import type { Layout } from "../../../core/vault/layout.js";
import type { Settings } from "../../../core/vault/settings.js";
import { isHookRefusal } from "../messages.js";
import { gitNames } from "./commit.js";
import { frozenAmong, ignoredAmong, type View } from "./ignored.js";
import { listFiles } from "./listing.js";
import { mayEncrypt } from "./path-rules.js";
import { followRuledPlaces, heldAbove, type HeldPlaces } from "./ruled-places.js";
import type { Workspace } from "./workspace.js";

export async function currentView(workspace: Workspace): Promise<View> {
  const tracked = await workspace.tracked();
  return { workspace, tracked, rules: await workspace.rules(tracked) };
}

/** An ignored folder that was renamed matches no rule, but stays out of git until the user decides. */
async function heldPlaces({ workspace, tracked }: View, paths: string[]): Promise<HeldPlaces> {
  const { ruled, held } = await workspace.records.places.read();
  const followed = [...ruled, ...Object.keys(held), ...(await workspace.records.onceIgnored.read())];
  if (followed.length === 0 || paths.every((path) => tracked.has(path))) return held;
  return workspace.inTurn(async () => followRuledPlaces(await listFiles(workspace, tracked)));
}

/** Those of the names that the user keeps out of git. */
export async function ignoredNames(workspace: Workspace, names: string[], settings: Settings): Promise<string[]> {
  const view = await currentView(workspace);
  const paths = names.map(await gitNames(workspace, view.tracked));
  const untracked = await ignoredAmong(
    view,
    paths.filter((path) => !view.tracked.has(path)),
  );
  const [frozen, held] = [await frozenAmong(view, paths, settings), await heldPlaces(view, paths)];
  const onceIgnored = new Set(await workspace.records.onceIgnored.read());
  const isOut = (path: string) =>
    untracked.has(path) ||
    frozen.has(path) ||
    heldAbove(held, path) ||
    (onceIgnored.has(path) && !view.tracked.has(path));
  return names.filter((_, at) => isOut(paths[at]!));
}

export function exposureOf(workspace: Workspace, layout: Layout): Exposure {
  const isEncrypted = async ({ rules }: View, path: string) => mayEncrypt((await rules.attributesOf(path)).filter);
  return {
    isEncrypted: async (path) => isEncrypted(await currentView(workspace), path),
    async keptFromRemote(paths) {
      if (paths.length === 0) return new Set();
      const [{ records }, view] = [workspace, await currentView(workspace)];
      const held = await heldPlaces(view, paths);
      const originals = new Set([...paths, ...paths.map(originalOf)]);
      const kept = new Set([
        ...(await ignoredAmong(view, originals)).keys(),
        ...(await records.onceIgnored.read()),
        ...(await records.leftOut.read()).flatMap(({ path, reason }) => (isHookRefusal(reason) ? path : [])),
      ]);
      // If Notewell's own notes are encrypted too, they may quote any other.
      if (!(await isEncrypted(view, `${layout.memory}/MEMORY.md`))) {
        for (const path of originals) if (await isEncrypted(view, path)) kept.add(path);
      }
      return new Set(paths.filter((path) => kept.has(path) || kept.has(originalOf(path)) || heldAbove(held, path)));
    },
  };
}
