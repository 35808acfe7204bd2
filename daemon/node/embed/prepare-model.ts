import { mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { DAY_MS } from "../../core/notes/dates.js";
import { DownloadFailure, type FetchedModel, fetchModel, type OnDownload } from "../../portable/embed/fetch-model.js";
import { MODEL_FILES, type ModelCard } from "../../portable/embed/model-card.js";
import { readModelCard, readyFolderOf } from "./model-cache.js";
import { type Downloads, type ModelChoice, sourceOf } from "./model-source.js";

const UNFINISHED = "unfinished-";

interface Preparation extends Omit<Downloads, "folder" | "temporaryFolder"> {
  onDownload: OnDownload;
  /** The daemon does this in the same process, and the plugin in another thread. */
  assemble: (model: FetchedModel, folder: string) => Promise<ModelCard>;
}

/** Fetches and converts the model. Its folder appears only once it is whole. */
export async function prepareModel(
  choice: ModelChoice,
  { onDownload, assemble, ...job }: Preparation,
): Promise<ModelCard> {
  await mkdir(choice.cacheFolder, { recursive: true });
  const downloads = join(choice.cacheFolder, UNFINISHED + basename(readyFolderOf(choice)));
  await removeAbandoned(choice.cacheFolder, downloads);
  const work = await mkdtemp(join(choice.cacheFolder, UNFINISHED));
  let willResume = false;
  try {
    const ready = join(work, "ready");
    await mkdir(ready);
    const source = sourceOf(choice, { ...job, folder: downloads, temporaryFolder: work });
    const card = await assemble(await fetchModel(choice.name, source, onDownload), ready);
    await writeFile(join(ready, MODEL_FILES.card), JSON.stringify(card));
    // Another vault's daemon may have finished first.
    const theirs = readModelCard(choice);
    if (theirs) return theirs;
    await rm(readyFolderOf(choice), { recursive: true, force: true });
    await rename(ready, readyFolderOf(choice));
    return card;
  } catch (error) {
    // A daemon that finishes first also removes the downloads that this one was reading.
    const theirs = readModelCard(choice);
    if (theirs) return theirs;
    willResume = error instanceof DownloadFailure || job.signal?.aborted === true;
    throw error;
  } finally {
    await rm(work, { recursive: true, force: true });
    // Windows refuses while another daemon has one of the files open. That daemon then removes them.
    if (!willResume) await rm(downloads, { recursive: true, force: true }).catch(() => undefined);
  }
}

async function removeAbandoned(cacheFolder: string, resumed: string): Promise<void> {
  for (const name of await readdir(cacheFolder)) {
    const path = join(cacheFolder, name);
    const made = name.startsWith(UNFINISHED) && path !== resumed ? await stat(path).catch(() => undefined) : undefined;
    if (made && Date.now() - made.mtimeMs > DAY_MS) await rm(path, { recursive: true, force: true });
  }
}
