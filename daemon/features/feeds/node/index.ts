import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { NodeHost } from "../../../node/adapters.js";
import type { FeedsPlatform } from "../platform.js";

export function feedsPlatform({ vault, device }: NodeHost, openParser: FeedsPlatform["openParser"]): FeedsPlatform {
  return {
    locale: device.env.LANG,
    arxivApi: device.env.NOTEWELL_ARXIV_URL || undefined,
    openParser,
    readFile(path, maxBytes) {
      const file = resolve(vault.root, path);
      return statSync(file).size > maxBytes ? undefined : readFileSync(file);
    },
  };
}
