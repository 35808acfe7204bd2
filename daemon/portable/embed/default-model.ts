export const DEFAULT_HUB = "https://huggingface.co";
export const DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2";

interface PinnedModel {
  revision: string;
  files: Record<string, { size: number; sha256: string }>;
}

/** The files that recall was measured with. Neither the hub nor a mirror can put others in their place. */
const DEFAULT_PIN: PinnedModel = {
  revision: "d0638e6c9b1f30388df3fd3187951b547c422883",
  files: {
    "tokenizer_config.json": {
      size: 12_860,
      sha256: "6ed69389e30a8ecabfce2f9ebcdf0c908b34056f24d994340f2f216521c057d5",
    },
    "tokenizer.json": { size: 25_301_672, sha256: "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f" },
    "config_sentence_transformers.json": {
      size: 283,
      sha256: "93a59cbc7d82a47a7148719d9b21c0f2f111121e495b3918143184f4cd0ea25e",
    },
    "1_Pooling/config.json": { size: 313, sha256: "8bc5c9a40814fcf48d2fbe7cfeff4bee6736c3c2a823ba0ce098985c59d12ab7" },
    "sentence_bert_config.json": {
      size: 60,
      sha256: "967ef958285e4a7a37d8ff1832473d967edd913b4e48572f31c3d3ea361d5327",
    },
    "config.json": { size: 1_216, sha256: "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc" },
    "model.safetensors": {
      size: 194_889_568,
      sha256: "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
    },
  },
};

export const pinOf = (name: string) => (name === DEFAULT_MODEL ? DEFAULT_PIN : undefined);
