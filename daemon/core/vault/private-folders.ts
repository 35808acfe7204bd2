import { ALWAYS_LOADED, Layout } from "./layout.js";
import { foldedPath, isWithin, type VaultPath } from "./paths.js";
import type { Settings } from "./settings.js";

export function covers(place: string, path: VaultPath): boolean {
  return isWithin(foldedPath(path), foldedPath(place)) || foldedPath(path) === `${foldedPath(place)}.md`;
}

/** What the user has hidden from agents and models, and the notes that a hidden memory can move to. */
export function privatePlaces({ privateFolders, folder }: Settings): string[] {
  if (privateFolders.length === 0) return [];
  const { memory, superseded } = new Layout(folder);
  const hides = (name: string) => privateFolders.some((place) => covers(place, `${memory}/${name}.md`));
  const hidesAnyMemory = hides("MEMORY") || privateFolders.some((place) => covers(memory, place));
  return [
    ...privateFolders,
    ...Object.entries(ALWAYS_LOADED).flatMap(([name, { overflow }]) => (hides(name) ? `${memory}/${overflow}.md` : [])),
    ...(hidesAnyMemory ? [superseded] : []),
  ];
}

/** The user's own recall still finds it. */
export const isPrivate = (settings: Settings, path: VaultPath) =>
  privatePlaces(settings).some((place) => covers(place, path));
