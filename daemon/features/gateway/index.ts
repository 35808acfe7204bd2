import type { SavedRun } from "../../core/skills/saved-run.js";
import type { Feature } from "../../kernel/feature.js";
import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { DigestEntry, FeedWords } from "../feeds/index.js";
import type { SkillsService } from "../skills/index.js";
import { Deliveries } from "./deliveries.js";
import type { GatewayPlatform } from "./platform.js";
import { Webhooks } from "./webhooks.js";

export { digestText, outputText, withoutNoteMarkup } from "./post-text.js";

export interface GatewayDeps
  extends
    Pick<Adapters, "now" | "history" | "locks" | "state" | "deviceSettings" | "http">,
    Pick<Kernel, "warnings" | "openView" | "stopping"> {
  skills: Pick<SkillsService, "runUnattended">;
  platform: GatewayPlatform;
}

export interface Posts {
  output(saved: SavedRun, report: RunReport): Promise<void>;
  digest(entries: DigestEntry[], words: FeedWords, report: RunReport): Promise<void>;
}

/** Incoming webhooks that start skills, and outgoing posts of digests and saved runs. */
export function gatewayFeature(deps: GatewayDeps) {
  const webhooks = new Webhooks(deps.deviceSettings, deps.platform.vaultKey, deps.openView);
  const deliveries = new Deliveries(deps);
  const outbox = async () => new (await import("./outbox.js")).Outbox(deps, webhooks);
  const posts: Posts = {
    output: async (saved, report) => (await outbox()).postOutput(deps.openView(), saved, report),
    digest: async (entries, words, report) => (await outbox()).postDigest(deps.openView(), entries, words, report),
  };
  const posting = { subject: "posting", run: async () => (await outbox()).sendAll() };
  const feature: Feature = {
    operations: {},
    jobs: [
      { phase: "receive", tasks: () => Promise.resolve(deliveries.tasks()) },
      { phase: "send", tasks: () => Promise.resolve([posting]) },
    ],
  };
  return { ...feature, posts, webhooks, deliveries };
}
