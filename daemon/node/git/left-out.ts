import * as z from "zod";
import { join } from "node:path";
import type { FileAndReason } from "../../core/schemas.js";
import { type LeftOut, leftOutEntry } from "../../portable/git/records.js";
import { readJsonIfValid, writeAtomically } from "../disk/files.js";
import { toSavedJson } from "../../portable/saved-json.js";
import type { Repository } from "./repository.js";

const fileOf = ({ stateFolder }: Repository) => join(stateFolder, "left-out.json");

export const leftOutRecord = (repository: Repository) =>
  readJsonIfValid(fileOf(repository), z.array(leftOutEntry)) ?? [];

/** What the last snapshot kept out of git. */
export function leftOut(repository: Repository): FileAndReason[] {
  return leftOutRecord(repository).map(({ path, reason }) => ({ path, reason }));
}

export function saveLeftOut(repository: Repository, files: LeftOut[]): void {
  const json = toSavedJson(z.array(leftOutEntry).parse(files));
  if (json !== toSavedJson(leftOutRecord(repository))) writeAtomically(fileOf(repository), json);
}
