import { detailOf } from "../../core/errors.js";
import { localDate } from "../../core/notes/dates.js";
import type { SavedRun } from "../../core/skills/saved-run.js";
import { noteNameOf, type VaultPath } from "../../core/vault/paths.js";
import type { Feature } from "../../kernel/feature.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { DigestEntry, FeedWords } from "../feeds/index.js";
import { digestText, outputText } from "../gateway/index.js";
import { Bots, platformOf, type Reports } from "./bots.js";
import { chatFilesChange } from "./changes.js";
import type { ChatDeps } from "./deps.js";
import type { Gateway } from "./gateway.js";
import { CHAT_WARNING, setupMessages } from "./setup-messages.js";

export interface ChatPosts {
  output(saved: SavedRun, report: RunReport): Promise<void>;
  digest(entries: DigestEntry[], words: FeedWords, report: RunReport): Promise<void>;
}

/** The settings are polled, so that `connect` needs no restart. */
const TURN_MS = 1000;

/** The owner's bots on Telegram and Feishu. Most of the code, and each SDK, loads only once a bot is connected. */
export function chatFeature(deps: ChatDeps) {
  const { warnings, openView, stopping } = deps;
  const bots = new Bots(deps.deviceSettings, deps.platform.vaultKey, deps.now);
  const openGateway = async () => (await import("./gateway.js")).Gateway.open(deps, bots);
  let serving: Promise<Gateway> | undefined;
  const served = () =>
    (serving ??= openGateway().catch((error: unknown) => {
      serving = undefined;
      throw error;
    }));

  /** The note is already committed, so a failure here only adds a notice. */
  async function post(
    wants: (reports: Reports) => boolean,
    path: VaultPath,
    word: () => Promise<string | undefined>,
    report: RunReport,
  ) {
    try {
      if (!bots.all().some(({ reports, groups }) => (reports && wants(reports)) || groups.some(wants))) return;
      const text = await word();
      if (!text) return;
      const isDaemon = deps.isDaemon();
      const gateway = await (isDaemon ? served() : openGateway());
      const sending = gateway.post(wants, { text: `${noteNameOf(path)}\n\n${text}`, sources: [path] });
      await sending.finally(() => (isDaemon ? undefined : gateway.close()));
    } catch (error) {
      report.addNotice(setupMessages.notSent({ cause: detailOf(error) }));
    }
  }
  const posts: ChatPosts = {
    output: (run, report) =>
      post(
        ({ skills }) => skills.includes(run.name),
        run.path,
        () => outputText(openView(), run),
        report,
      ),
    digest: (entries, words, report) => {
      const path = openView().layout.digestOf(localDate(deps.now()));
      return post(
        ({ digest }) => digest,
        path,
        () => Promise.resolve(digestText(entries, words)),
        report,
      );
    },
  };

  async function takeTurn(): Promise<void> {
    try {
      if (!stopping.aborted && (serving || bots.all().length > 0)) await (await served()).tend();
      warnings.clear(CHAT_WARNING);
    } catch (error) {
      warnings.set(CHAT_WARNING, detailOf(error));
    }
  }

  warnings.addSource(() => {
    try {
      const idle = deps.isDaemon() ? [] : bots.all();
      return idle.map((bot) => ({ path: `${platformOf(bot)} bot`, reason: setupMessages.noDaemon() }));
    } catch (error) {
      return [{ path: CHAT_WARNING, reason: detailOf(error) }];
    }
  });

  const feature: Feature = {
    operations: {},
    changes: [chatFilesChange],
    start: (ready) => {
      if (!deps.platform.servesBots) return {};
      let turn: Promise<void> | undefined;
      const begin = () => void (turn ??= ready.then(takeTurn).finally(() => (turn = undefined)));
      const timer = setInterval(begin, TURN_MS);
      begin();
      return {
        stop: async () => {
          clearInterval(timer);
          await turn;
          await serving?.then((gateway) => gateway.close());
        },
      };
    },
  };
  return { ...feature, posts };
}
