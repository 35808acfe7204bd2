import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { NodeHost } from "../../../node/adapters.js";
import { installation } from "../../../node/installation.js";
import type { FeedsPlatform } from "../platform.js";
import { Parser } from "./parser.js";

export function feedsPlatform({ vault, device }: NodeHost): FeedsPlatform {
  return {
    locale: device.env.LANG,
    arxivApi: device.env.NOTEWELL_ARXIV_URL || undefined,
    openParser: (stopping) => new Parser(installation.feedWorker, stopping),
    readFile(path, maxBytes) {
      const file = resolve(vault.root, path);
      return statSync(file).size > maxBytes ? undefined : readFileSync(file);
    },
  };
}
