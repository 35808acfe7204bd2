import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { DisplayText } from "../../core/i18n.js";
import { DEFAULT_HUB, DEFAULT_MODEL } from "../../portable/embed/default-model.js";
import { EmbeddingError } from "../../portable/embed/embedding-error.js";
import { DownloadFailure, hubSource, type ModelSource } from "../../portable/embed/fetch-model.js";
import { embedMessages } from "../../portable/embed/messages.js";
import type { Device } from "../disk/device.js";
import { networkCauseOf } from "../net/request.js";
import { type Download, download } from "./download.js";

export interface ModelChoice {
  /** A hub name such as `owner/model`, or a folder. */
  name: string;
  hub: string;
  cacheFolder: string;
}

export function modelChoiceOf({ env, modelCache }: Device): ModelChoice {
  return { name: env.NOTEWELL_MODEL || DEFAULT_MODEL, hub: env.HF_ENDPOINT || DEFAULT_HUB, cacheFolder: modelCache };
}

export function isSemanticOff({ env }: Device): boolean {
  return /^(off|0|false|no)$/i.test(env.NOTEWELL_SEMANTIC ?? "");
}

export function localFolderOf({ name }: Pick<ModelChoice, "name">): string | undefined {
  return statSync(name, { throwIfNoEntry: false })?.isDirectory() ? resolve(name) : undefined;
}

export interface Downloads extends Omit<Download, "url" | "onDownload"> {
  /** Words a failure. By default, it names the environment variables for a mirror and a proxy. */
  explain?: (failure: { file: string; hub: string; cause: DisplayText }) => DisplayText;
}

export function sourceOf(
  choice: ModelChoice,
  { explain = embedMessages.downloadFailed, ...job }: Downloads,
): ModelSource {
  const folder = localFolderOf(choice);
  if (folder) return (file) => Promise.resolve(existsSync(join(folder, file)) ? join(folder, file) : undefined);
  return hubSource(choice, async (url, file, onDownload) => {
    try {
      return await download({ ...job, url: new URL(url), folder: join(job.folder, file), onDownload });
    } catch (error) {
      const cause = error instanceof EmbeddingError ? error.detail : networkCauseOf(error);
      throw new DownloadFailure(explain({ file, hub: choice.hub, cause }));
    }
  });
}
