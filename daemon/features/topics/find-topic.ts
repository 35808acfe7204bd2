import { topicAmong, topicsOf } from "../../core/capture/topic-names.js";
import { looksLikeIndex } from "../../core/capture/topic-property.js";
import type { Planning } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { excerpt } from "../../core/text/script.js";
import { folderOf, safeFileName, type VaultPath } from "../../core/vault/paths.js";
import { topicMessages } from "./messages.js";

type Files = Pick<Planning, "overlay" | "layout">;

export interface Topic {
  name: string;
  folder: string;
  /** Its own note, which has another name if the user has renamed the folder. */
  index: VaultPath | undefined;
  /** Everything else in it, attachments included. */
  files: VaultPath[];
}

export async function topicNames({ overlay, layout }: Files): Promise<string[]> {
  return topicsOf(layout, await overlay.notesIn(layout.topics));
}

export async function readTopic({ overlay, layout }: Files, name: string): Promise<Topic> {
  const folder = `${layout.topics}/${name}`;
  const all = (await overlay.filesIn(layout.topics)).filter((path) => layout.topicOf(path) === name);
  let index = all.find((path) => layout.kindOf(path) === "topic");
  for (const path of all.filter((each) => folderOf(each) === folder && /\.md$/i.test(each))) {
    if (!index && looksLikeIndex((await overlay.readable(path)) ?? "")) index = path;
  }
  return { name, folder, index, files: all.filter((path) => path !== index) };
}

/** The name of the existing topic that the user means, by any of its spellings. */
export async function existingName(files: Files, given: string): Promise<string | undefined> {
  const [names, typed] = [await topicNames(files), given.normalize("NFC").trim()];
  return topicAmong(names, files.layout.topicOf(typed) ?? typed) ?? topicAmong(names, safeFileName(typed));
}

export async function requireTopic(files: Files, given: string): Promise<Topic> {
  const name = await existingName(files, given);
  if (name === undefined) throw new NotewellError("not-found", topicMessages.unknown({ name: excerpt(given, 60) }));
  return readTopic(files, name);
}
