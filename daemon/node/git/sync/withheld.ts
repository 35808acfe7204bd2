import * as z from "zod";
import { join } from "node:path";
import { type Withheld, withheld } from "../../../portable/git/records.js";
import { readJsonIfValid, writeAtomically } from "../../disk/files.js";
import { toSavedJson } from "../../../portable/saved-json.js";
import type { Repository } from "../repository.js";

const fileOf = ({ stateFolder }: Repository) => join(stateFolder, "withheld.json");

export function withheldFiles(repository: Repository): Withheld[] {
  return readJsonIfValid(fileOf(repository), z.array(withheld)) ?? [];
}

export const withheldPaths = (repository: Repository) => new Set(withheldFiles(repository).map(({ path }) => path));

export function saveWithheld(repository: Repository, files: Withheld[]): void {
  const json = toSavedJson(files);
  if (json !== toSavedJson(withheldFiles(repository))) writeAtomically(fileOf(repository), json);
}
