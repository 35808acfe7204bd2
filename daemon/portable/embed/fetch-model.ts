import { pinOf } from "./default-model.js";
import { EmbeddingError } from "./embedding-error.js";
import { embedMessages } from "./messages.js";
import { MODEL_FILES } from "./model-card.js";

export type OnDownload = (done: number, total: number) => void;

/** Gives the local path of one of a model's files, or nothing if the model has no such file. */
export type ModelSource = (file: string, onDownload: OnDownload) => Promise<string | undefined>;

/** A model's published files, now on this device. */
export interface FetchedModel {
  name: string;
  /** Local paths, by the published file's name. */
  paths: Record<string, string>;
}

export const PUBLISHED = {
  prompts: "config_sentence_transformers.json",
  pooling: "1_Pooling/config.json",
  length: "sentence_bert_config.json",
  config: "config.json",
  weights: "model.safetensors",
};
export const ONNX_EXPORTS = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** After this error the partial download is kept, because the next try resumes it. */
export class DownloadFailure extends EmbeddingError {}

/** `download` gives the file's local path, or nothing if the server has no such file. */
export function hubSource(
  { name, hub }: { name: string; hub: string },
  download: (url: string, file: string, onDownload: OnDownload) => Promise<string | undefined>,
): ModelSource {
  if (!HUB_NAME.test(name)) throw new EmbeddingError(embedMessages.badName());
  const pinned = pinOf(name)?.revision;
  return async (file, onDownload) => {
    const at = (revision: string) =>
      download(`${hub.replace(/\/$/, "")}/${name}/resolve/${revision}/${file}`, file, onDownload);
    // A mirror may keep only the main branch. The checksums hold either way.
    return (pinned && (await at(pinned))) || at("main");
  };
}

/** Fetches the files that a model needs. Progress counts them all, and for a pinned model its total is known at once. */
export async function fetchModel(name: string, source: ModelSource, onDownload: OnDownload): Promise<FetchedModel> {
  const pin = pinOf(name);
  const knownTotal = Object.values(pin?.files ?? {}).reduce((sum, { size }) => sum + size, 0);
  const paths: FetchedModel["paths"] = {};
  let doneBefore = 0;
  const get = async (file: string) => {
    let doneHere = 0;
    const path = await source(file, (done, total) => {
      doneHere = done;
      onDownload(doneBefore + done, Math.max(knownTotal, doneBefore + total));
    });
    doneBefore += doneHere;
    if (path) paths[file] = path;
    return path !== undefined;
  };

  for (const file of [MODEL_FILES.tokenizerConfig, MODEL_FILES.tokenizer]) {
    if (!(await get(file))) throw new EmbeddingError(embedMessages.missingFile({ file }));
  }
  for (const file of [PUBLISHED.prompts, PUBLISHED.pooling, PUBLISHED.length]) await get(file);
  // A pinned model is always converted here, so that it is exactly the one that recall was measured with.
  for (const file of pin ? [] : ONNX_EXPORTS) if (await get(file)) return { name, paths };
  await get(PUBLISHED.config);
  if (!(await get(PUBLISHED.weights))) throw new EmbeddingError(embedMessages.noWeights());
  return { name, paths };
}
