import { detailOf, NotewellError } from "../../../core/errors.js";
import { KeyReader } from "../../../node/cli/key-reader.js";
import { colours } from "../../../node/cli/terminal.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { Cli } from "../../cli.js";
import type { OutwardWrite } from "../api.js";
import { quoted } from "../session.js";
import { formatOutcome, formatWaiting, shown } from "./format.js";
import { cliMessages as messages } from "./messages.js";

const say = (text: string) => void process.stdout.write(`${text}\n`);

export function showWaiting(cli: Cli): Promise<void> {
  return cli.show("tool/waiting", {}, ({ writes }) =>
    writes.length === 0
      ? shown(messages.nothingWaiting())
      : [...writes.map(formatWaiting), colours.dim(shown(messages.decide()))].join("\n\n"),
  );
}

/** Answers for each write in turn. If one cannot be answered, those before it are still reported. */
async function answerAll(cli: Cli, answers: (() => Promise<OutwardWrite>)[], wanted: OutwardWrite["state"][]) {
  const writes: OutwardWrite[] = [];
  try {
    for (const answer of answers) writes.push(await answer());
  } finally {
    if (writes.length > 0) cli.print({ writes }, () => writes.map(formatOutcome).join("\n"));
  }
  if (writes.some(({ state }) => !wanted.includes(state))) process.exitCode = 1;
}

export async function approve(cli: Cli, ids: string[]): Promise<void> {
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !cli.options.json;
  if (ids.length === 0 && !isInteractive) throw new UsageError(messages.needsIds());
  const { writes } = await cli.ask("tool/waiting", {});
  if (ids.length === 0) return approveByKeys(cli, writes);
  // An id stands for one set of arguments for good, so this is the digest of what the owner was shown.
  const answers = [...new Set(ids)].map((id) => {
    const write = writes.find((each) => each.id === id);
    if (!write) throw new NotewellError("not-found", messages.notWaiting({ id: quoted(id) }));
    return () => cli.ask("tool/approve", { id, digest: write.digest });
  });
  await answerAll(cli, answers, ["done", "skipped"]);
}

export function decline(cli: Cli, ids: string[]): Promise<void> {
  const answers = ids.map((id) => () => cli.ask("tool/decline", { id }));
  return answerAll(cli, answers, ["declined", "expired", "skipped"]);
}

async function approveByKeys(cli: Cli, writes: OutwardWrite[]): Promise<void> {
  if (writes.length === 0) return say(shown(messages.nothingWaiting()));
  const keys = new KeyReader();
  try {
    for (const write of writes) {
      say(`\n${formatWaiting(write)}\n${colours.dim(shown(messages.keys()))}`);
      const key = await keys.next([..."ynsq"]);
      if (key === "q" || keys.isClosed) return;
      if (key === "s") continue;
      const { id, digest } = write;
      const answer = key === "y" ? cli.ask("tool/approve", { id, digest }) : cli.ask("tool/decline", { id });
      say(await answer.then(formatOutcome, (error: unknown) => colours.red(shown(detailOf(error)))));
    }
  } finally {
    keys.close();
  }
}
