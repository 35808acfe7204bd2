import type { ChangeReply } from "../core/schemas.js";
import type { Adapters, Kernel } from "../kernel/kernel.js";
import { agentsFeature } from "./agents/index.js";
import type { AgentsPlatform } from "./agents/platform.js";
import { chatFeature } from "./chat/index.js";
import type { ChatPlatform } from "./chat/platform.js";
import { guardianFeature } from "./guardian/index.js";
import { researchFeature } from "./research/index.js";
import { toolsFeature } from "./tools/index.js";
import type { ToolsPlatform } from "./tools/platform.js";
import { feedsFeature } from "./feeds/index.js";
import type { FeedsPlatform } from "./feeds/platform.js";
import { gatewayFeature } from "./gateway/index.js";
import type { GatewayPlatform } from "./gateway/platform.js";
import { learningFeature } from "./learning/index.js";
import type { LearningPlatform } from "./learning/platform.js";
import type { SkillHooks } from "./learning/service.js";
import { libraryFeature } from "./library/index.js";
import type { LibraryPlatform } from "./library/platform.js";
import { readingFeature } from "./reading/index.js";
import type { ReadingPlatform } from "./reading/platform.js";
import { skillsFeature } from "./skills/index.js";
import type { SkillsPlatform } from "./skills/platform.js";
import { syncFeature } from "./sync/index.js";
import type { SyncPlatform } from "./sync/platform.js";
import type { LearningHooks, SyncReport } from "./sync/service.js";
import { tidyFeature } from "./tidy/index.js";
import type { TidyPlatform } from "./tidy/platform.js";
import { topicsFeature } from "./topics/index.js";
import type { CaptureReply } from "./vault/api.js";
import { vaultFeature } from "./vault/index.js";
import type { ReadTemplate } from "./vault/setup.js";

/** The parts of features that need a real computer. The host builds them from each feature's `node/` folder. */
export interface Platform {
  readTemplate: ReadTemplate;
  sync: SyncPlatform;
  learning: LearningPlatform;
  reading: ReadingPlatform;
  skills: SkillsPlatform;
  library: LibraryPlatform;
  feeds: FeedsPlatform;
  agents: AgentsPlatform;
  gateway: GatewayPlatform;
  chat: ChatPlatform;
  tools: ToolsPlatform;
  tidy: TidyPlatform;
}

/**
 * Builds every feature, and hands each only what it names. A feature may import an earlier one's `index.ts`; what it
 * needs from a later one is passed here as a callback.
 */
export function createFeatures(
  adapters: Adapters,
  kernel: Kernel,
  platform: Platform,
  onSync: (report: SyncReport) => void,
) {
  const { deviceId, now, isDaemon, files, history, locks, state, settings, indexedSettings, index } = adapters;
  const { deviceState, deviceSettings, models, projects, http } = adapters;
  const { writes, unsaved, warnings, openView, stopping, scheduler, timetable, tools } = kernel;

  const vault = vaultFeature({
    ...{ files, history, index, models, projects, writes, unsaved, openView, stopping },
    readTemplate: platform.readTemplate,
    captureWithPages: (input): Promise<CaptureReply | undefined> => feeds.captureWithPages(input),
  });
  const sync = syncFeature({
    ...{ deviceId, now, files, history, locks, settings, indexedSettings, index, writes, unsaved, warnings, onSync },
    platform: platform.sync,
    learning: later((): LearningHooks => learning.forSync),
  });
  const { runner } = sync;
  const learning = learningFeature({
    ...{ deviceId, now, files, history, locks, state, settings, indexedSettings, index, models, projects },
    ...{ writes, unsaved, warnings, openView, stopping, runner },
    platform: platform.learning,
    skills: later((): SkillHooks => skills.forLearning),
    repairOwnLinks: (): Promise<ChangeReply | undefined> => tidy.repairOwnLinks(),
  });
  const topics = topicsFeature({ history, state, index, writes, openView, scheduler, learning: learning.service });
  const reading = readingFeature({ now, state, index, openView, stopping, platform: platform.reading });
  const outside = toolsFeature({
    ...{ now, locks, deviceSettings, deviceState, writes, warnings, openView, stopping },
    platform: platform.tools,
  });
  const skills = skillsFeature({
    ...{ deviceId, now, isDaemon, history, locks, state, index, models },
    ...{ writes, warnings, openView, stopping, timetable, tools, runner },
    platform: platform.skills,
    learning: learning.service,
    outside: outside.service,
    runWithoutModel: (occasion, key): Promise<boolean> => guardian.runWithoutModel(occasion, key),
    onOutput: async (saved, report): Promise<void> => {
      for (const { posts } of [gateway, chat]) await posts.output(saved, report);
    },
  });
  const library = libraryFeature({
    ...{ now, files, history, state, deviceState, writes, openView, stopping },
    platform: platform.library,
    skills: skills.service,
  });
  const feeds = feedsFeature({
    ...{ now, history, locks, state, deviceState, deviceSettings, index, http },
    ...{ writes, warnings, openView, stopping, scheduler, timetable, runner },
    platform: platform.feeds,
    learning: learning.service,
    reading: reading.service,
    onDigest: async (entries, words, report): Promise<void> => {
      for (const { posts } of [gateway, chat]) await posts.digest(entries, words, report);
    },
  });
  const research = researchFeature({ index, writes, openView, outside: outside.service, feeds });
  const guardian = guardianFeature({
    ...{ now, state, writes, warnings, openView, stopping },
    outside: outside.service,
    skills: skills.service,
    readTemplate: platform.readTemplate,
  });
  const agents = agentsFeature({
    ...{ now, files, history, locks, state, settings, indexedSettings, index, models, projects },
    ...{ isDaemon, writes, warnings, openView, stopping, tools },
    platform: platform.agents,
    library: library.service,
    learning: learning.service,
    skills: skills.service,
  });
  const gateway = gatewayFeature({
    ...{ now, history, locks, state, deviceSettings, http, warnings, openView, stopping },
    platform: platform.gateway,
    skills: skills.service,
  });
  const chat = chatFeature({
    ...{ now, history, locks, state, deviceSettings, index, models },
    isDaemon: () => isDaemon() && platform.chat.servesBots,
    ...{ writes, warnings, openView, stopping, runner, feeds, skills, outside },
    reviews: learning.operations,
    platform: platform.chat,
  });
  const tidy = tidyFeature({
    ...{ now, history, index, writes, warnings, openView, stopping },
    platform: platform.tidy,
    skills: skills.service,
    library: library.service,
  });
  return {
    vault,
    sync,
    learning,
    topics,
    reading,
    outside,
    skills,
    library,
    feeds,
    research,
    guardian,
    agents,
    gateway,
    chat,
    tidy,
  };
}

/** Stands in for a later feature's callbacks, which do not exist yet while an earlier feature is being built. */
function later<Hooks extends object>(find: () => Hooks): Hooks {
  return new Proxy({} as Hooks, { get: (_, name) => find()[name as keyof Hooks] });
}

export type Features = ReturnType<typeof createFeatures>;
