import type { DisplayText } from "../../../daemon/core/i18n.js";
import type { Platform } from "../../../daemon/features/index.js";
import type { LearningPlatform } from "../../../daemon/features/learning/platform.js";
import type { Adapters } from "../../../daemon/kernel/kernel.js";
import { appMessages, unavailable } from "./messages.js";

const VAULT_KEY = "vault";

export const throwing = (reason: () => DisplayText) => (): never => {
  throw unavailable(reason());
};
export const rejecting = (reason: () => DisplayText) => (): Promise<never> => Promise.reject(unavailable(reason()));

const { filesNeedComputer, skillsNeedComputer, toolsNeedComputer, transcriptsNeedComputer, webNeedsComputer } =
  appMessages;

/** Obsidian's requests follow redirects and hide the address that they reach, so a stranger's address cannot be checked. */
export const noWeb: Adapters["http"] = {
  request: rejecting(webNeedsComputer),
  isPrivateHost: () => Promise.resolve(false),
  looksPrivate: () => false,
};

export const noProjects: Adapters["projects"] = {
  at: () => Promise.resolve(undefined),
  exists: () => false,
  isInVault: () => false,
};

/** A transcript in the Inbox seems not to be there, so it is left as it is for a computer. */
export const noTranscripts: Pick<LearningPlatform, "transcripts" | "turnLedger" | "isExcluded" | "exclusions"> = {
  isExcluded: () => false,
  exclusions: () => [],
  turnLedger: {
    read: () => ({ lines: [], isWhole: true, end: undefined }),
    append: throwing(transcriptsNeedComputer),
  },
  transcripts: {
    isAbsolute: (given) => /^(?:[\\/]|[a-z]:[\\/])/i.test(given),
    resolve: (given) => given,
    fileOf: (path) => path,
    pathInVault: (file) => (noTranscripts.transcripts.isAbsolute(file) ? undefined : file),
    stat: () => undefined,
    list: () => Promise.resolve(new Map()),
    moveToOriginals: throwing(transcriptsNeedComputer),
    watchedFolders: () => [],
    isAgentFolder: () => false,
    queued: () => [],
    dequeue: () => undefined,
    createReader: () => ({ earlierFiles: () => [], open: rejecting(transcriptsNeedComputer) }),
    reduceMemoryUse: () => undefined,
  },
};

/** The features that need a computer. They have nothing to do here, and say where to go if they are asked. */
export function noComputer(
  locale: string,
): Pick<Platform, "library" | "feeds" | "agents" | "gateway" | "chat" | "tools"> {
  return {
    library: {
      sourceAt: throwing(skillsNeedComputer),
      withSource: rejecting(skillsNeedComputer),
      writeFolder: throwing(filesNeedComputer),
    },
    feeds: {
      locale,
      arxivApi: undefined,
      cannotFetch: true,
      openParser: () => ({ run: rejecting(webNeedsComputer), close: () => Promise.resolve() }),
      readFile: throwing(filesNeedComputer),
    },
    agents: {
      connectedAgents: () => [],
      skillCopies: () => Promise.resolve([]),
      readAsOtherTools: rejecting(filesNeedComputer),
      hermesRunsCommands: () => false,
      hasNoOtherSource: () => Promise.resolve(false),
      editsMadeHere: throwing(filesNeedComputer),
      isSkillSource: () => false,
      openImport: throwing(filesNeedComputer),
      openHighlights: rejecting(filesNeedComputer),
    },
    gateway: { vaultKey: VAULT_KEY },
    chat: { vaultKey: VAULT_KEY, servesBots: false, openAdapter: rejecting(toolsNeedComputer) },
    tools: { vaultKey: VAULT_KEY, stamp: () => "", connect: rejecting(toolsNeedComputer) },
  };
}
