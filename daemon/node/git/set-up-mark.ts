import { existsSync } from "node:fs";
import { join } from "node:path";
import { readIfThere, writeAtomically } from "../disk/files.js";
import type { RepositoryPlace } from "./repository.js";

const HERE = "here";

/** Marks the vault as set up, for when the user's rules keep the settings file out of git. */
const markFile = ({ stateFolder }: RepositoryPlace) => join(stateFolder, "set-up");

export const isMarkedSetUp = (repository: RepositoryPlace) => existsSync(markFile(repository));

/** False for a clone of a vault that was set up elsewhere. */
export const wasSetUpHere = (repository: RepositoryPlace) => readIfThere(markFile(repository))?.toString() === HERE;

export function markSetUp(repository: RepositoryPlace, isHere: boolean): void {
  if (isHere || !isMarkedSetUp(repository)) writeAtomically(markFile(repository), isHere ? HERE : "");
}
