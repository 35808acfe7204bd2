import { type DisplayText, sentences } from "../../core/i18n.js";
import type { FileAndReason } from "../../core/schemas.js";
import { formatTraffic } from "../../features/sync/cli/format.js";
import type { SyncReport } from "../../features/sync/service.js";
import { translate } from "../../node/cli/language.js";
import { colours, inert, type ProgressLine } from "../../node/cli/terminal.js";
import { VaultEngine } from "../engine.js";
import { formatMeaning } from "./format.js";
import { cliMessages, startMessages } from "./messages.js";

const REPORT_MS = 250;

/** The path is left out if the reason starts with it, or if the warning is about the whole vault or repository. */
function formatWarning({ path, reason }: FileAndReason): string {
  const needsPath = ![".", ".git"].includes(path) && !translate(reason).startsWith(path);
  return translate(
    startMessages.warning({ problem: needsPath ? cliMessages.atPath({ path, cause: reason }) : reason }),
  );
}

/** Shows a running daemon's progress, and prints each change of state once. It returns a function that stops it. */
export function narrate(
  engine: VaultEngine,
  daemon: { pauseReason(): DisplayText | undefined },
  line: ProgressLine,
  say: (text: string) => void,
): () => void {
  const { indexer, semantic } = engine;
  const states = new Map<string, string>();
  const hasChanged = (topic: string, state: string) => {
    const isNew = states.get(topic) !== state;
    states.set(topic, state);
    return isNew;
  };
  const warn = (topic: string, text: string) => {
    if (hasChanged(topic, text) && text !== "") say(colours.yellow(inert(text)));
  };

  const report = async () => {
    line.show(engine.progress());
    warn("warnings", engine.warnings().map(formatWarning).join("\n"));
    const paused = daemon.pauseReason();
    warn("paused", paused ? translate(startMessages.commitsPaused({ reason: paused })) : "");
    if (indexer.isIndexing) return;
    if (hasChanged("index", "ready")) {
      const files = indexer.report().skipped.length;
      const indexed = startMessages.indexed({ notes: indexer.catalog.noteCount - indexer.catalog.pdfCount });
      say(translate(sentences(indexed, files > 0 && startMessages.skipped({ files }))));
    }
    const hasSettled = semantic.hasFailed || !semantic.isBehind;
    if (hasSettled && hasChanged("meaning", semantic.hasFailed ? "failed" : "settled")) {
      say(translate(startMessages.meaning({ state: formatMeaning(await engine.status()) })));
    }
  };
  const timer = setInterval(() => void report(), REPORT_MS);
  return () => clearInterval(timer);
}

/** Prints what each sync moved, and a problem when it begins and ends. A short wait for typing is not printed. */
export function narrateSync(say: (text: string) => void): (report: SyncReport) => void {
  let lastProblem: string | undefined;
  return ({ problem, received, sent }) => {
    const traffic = formatTraffic(received, sent);
    if (traffic || (lastProblem && !problem)) {
      say(colours.dim(translate(startMessages.synced())) + translate(traffic || startMessages.inStepAgain()));
    }
    if (problem?.retry === "soon") return;
    const describe = problem?.state === "offline" ? startMessages.syncOffline : startMessages.syncPaused;
    const text = problem && translate(describe({ reason: problem.reason }));
    if (text && text !== lastProblem) say(colours.yellow(inert(text)));
    lastProblem = text;
  };
}
