import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { CONVERSION_VERSION, MODEL_FILES, type ModelCard, modelCard } from "../../portable/embed/model-card.js";
import { localFolderOf, type ModelChoice } from "./model-source.js";

export function readyFolderOf(choice: ModelChoice): string {
  const local = localFolderOf(choice);
  // A folder's files may be replaced, and then it is another model.
  const identity = local
    ? [local, ...readdirSync(local).map((name) => statSync(join(local, name)).mtimeMs)].join()
    : choice.name;
  const label = local ? "local" : choice.name.replace(/[^\w.-]+/g, "--").slice(-80);
  return join(
    choice.cacheFolder,
    `${label}-${createHash("sha256").update(`${CONVERSION_VERSION} ${identity}`).digest("hex").slice(0, 8)}`,
  );
}

/** Gives undefined if the model is missing or incomplete. */
export function readModelCard(choice: ModelChoice): ModelCard | undefined {
  try {
    const folder = readyFolderOf(choice);
    const card = modelCard.parse(JSON.parse(readFileSync(join(folder, MODEL_FILES.card), "utf8")));
    return Object.entries(card.sizes).every(([file, size]) => statSync(join(folder, file)).size === size)
      ? card
      : undefined;
  } catch {
    return undefined;
  }
}
