import { join } from "node:path";
import * as z from "zod";
import type { FileAndReason } from "../core/api.js";
import { fileAndReason } from "../core/api/common.js";
import { readJsonIfSound, writeAtomically } from "../disk/files.js";
import type { Repository } from "./repository.js";

const fileOf = ({ stateFolder }: Repository) => join(stateFolder, "left-out.json");

/** What the last snapshot kept out of git. */
export function leftOut(repository: Repository): FileAndReason[] {
  return readJsonIfSound(fileOf(repository), z.array(fileAndReason)) ?? [];
}

export function saveLeftOut(repository: Repository, files: FileAndReason[]): void {
  const json = JSON.stringify(files);
  if (json !== JSON.stringify(leftOut(repository))) writeAtomically(fileOf(repository), json);
}
