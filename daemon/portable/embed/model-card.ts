import * as z from "zod";

export const modelCard = z.object({
  /** Changes whenever the vectors would. */
  id: z.string(),
  pooling: z.enum(["first", "mean"]),
  prefixes: z.object({ query: z.string(), passage: z.string() }),
  maxTokens: z.number(),
  /** These are subtracted from every vector: see `measureCentres`. */
  centres: z.array(z.array(z.number())).min(1),
  /** Each file's size, which reveals a damaged copy. */
  sizes: z.record(z.string(), z.number()),
});

/** How to run a model that has been fetched and converted. The card is saved beside the model's files. */
export type ModelCard = z.infer<typeof modelCard>;

export const MODEL_FILES = {
  card: "card.json",
  onnx: "model.onnx",
  tokenizer: "tokenizer.json",
  tokenizerConfig: "tokenizer_config.json",
};

/** Increase this when conversion changes what a model computes. */
export const CONVERSION_VERSION = 1;
