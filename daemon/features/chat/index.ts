import type { SavedRun } from "../../core/skills/saved-run.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { DigestEntry, FeedWords } from "../feeds/index.js";

export interface ChatPosts {
  output(saved: SavedRun, report: RunReport): Promise<void>;
  digest(entries: DigestEntry[], words: FeedWords, report: RunReport): Promise<void>;
}

export const chatFeature: (deps: object) => { operations: object; posts: ChatPosts } = () => ({
  operations: {},
  posts: { output: () => Promise.resolve(), digest: () => Promise.resolve() },
});
