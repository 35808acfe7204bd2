import type { Message } from "../../core/i18n.js";
import { Layout } from "../../core/vault/layout.js";
import { requireUnpaused } from "../../kernel/ports/history.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { LearningDeps } from "./deps.js";
import { learningMessages } from "./messages.js";
import type { LearningRecords } from "./records.js";

/** An ignore rule keeps other git clients from committing the archive too. The rule also covers its own file. */
const IGNORE_ALL =
  "# Notewell keeps conversations out of git, and removes this file when that ends. See `notewell status`.\n*\n";

/** Keeps conversations, and what is learned from them, from a remote that may be public. */
export class RemotePrivacy {
  constructor(
    private readonly deps: Pick<LearningDeps, "settings" | "history" | "platform">,
    private readonly records: LearningRecords,
  ) {}

  /** Why nothing from a conversation may be committed yet, if there is a reason. */
  async hold(): Promise<Message | undefined> {
    const addresses = await this.deps.platform.remoteAddresses();
    const confirmed = this.records.progress.read().privateRemotes;
    const address = addresses.find((each) => !confirmed.includes(each));
    return address === undefined ? undefined : learningMessages.privacyHold({ address });
  }

  /** Whether conversations may be learned from now. If not, the report gets the reason. It throws while git is paused. */
  async allowsLearning(report: RunReport): Promise<boolean> {
    await requireUnpaused(this.deps.history, learningMessages.blocked);
    const hold = await this.hold();
    if (hold) report.addNotice(learningMessages.hasRemote({ hold }));
    return hold === undefined;
  }

  async confirm(): Promise<string[]> {
    const addresses = await this.deps.platform.remoteAddresses();
    this.records.progress.update((progress) => (progress.privateRemotes = addresses));
    return addresses;
  }

  /** Adds or removes the ignore rule. `released` means that the archive was out of git until now. */
  async updateIgnoreRule(): Promise<"in" | "out" | "released"> {
    const { folder, conversationsInGit } = this.deps.settings.read();
    const isOut = !conversationsInGit || (await this.hold()) !== undefined;
    let wasOut = false;
    await this.deps.platform.editIgnoreRules(new Layout(folder).conversations, (rules) => {
      wasOut = rules.includes(IGNORE_ALL);
      if (!isOut) return rules.replace(IGNORE_ALL, "");
      return wasOut ? rules : `${rules}${/[^\n]$/.test(rules) ? "\n" : ""}${IGNORE_ALL}`;
    });
    return isOut ? "out" : wasOut ? "released" : "in";
  }
}
