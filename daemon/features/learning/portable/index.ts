import type { BuiltInHistory } from "../../../portable/git/history/index.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import { hasTrailerLine } from "../../../portable/git/queries/commit-message.js";
import { untrackedAndIgnored } from "../../../portable/git/queries/ignored.js";
import { Past } from "../../../portable/git/queries/past.js";
import { withoutLogin } from "../../../portable/git/sync/upstream.js";
import { LESSON_MARKS } from "../../../portable/git/trailers.js";
import type { LearningPlatform } from "../platform.js";

type GitSide = Pick<LearningPlatform, "openRepository" | "remoteAddresses" | "lessonCommits" | "isIgnored">;

export function builtInLearning(host: BuiltInHost, history: BuiltInHistory): GitSide {
  const { config } = host.repository;

  /** The address as git would use it, after the longest `insteadOf` that fits. */
  async function rewritten(address: string, key: "insteadOf" | "pushInsteadOf"): Promise<string | undefined> {
    const rules = [];
    for (const base of await config.subsections("url")) {
      for (const start of await config.getAll(`url.${base}.${key}`)) rules.push({ base, start });
    }
    const [rule] = rules
      .filter(({ start }) => address.startsWith(start))
      .sort((a, b) => b.start.length - a.start.length);
    return rule && rule.base + address.slice(rule.start.length);
  }

  return {
    openRepository: () => Promise.resolve(),

    async remoteAddresses() {
      const addresses = new Set<string>();
      for (const name of await config.subsections("remote")) {
        const forPush = await config.getAll(`remote.${name}.pushurl`);
        for (const address of forPush.length > 0 ? forPush : await config.getAll(`remote.${name}.url`)) {
          const pushed = forPush.length > 0 ? undefined : await rewritten(address, "pushInsteadOf");
          addresses.add(withoutLogin(pushed ?? (await rewritten(address, "insteadOf")) ?? address));
        }
      }
      return [...addresses];
    },

    lessonCommits: () =>
      Past.of(host.repository).commitsWhere("lessons", (commit) =>
        LESSON_MARKS.some(({ name, value }) => hasTrailerLine(commit, name, value)),
      ),

    isIgnored: async (path) => (await untrackedAndIgnored(host, history, [path])).length > 0,
  };
}
