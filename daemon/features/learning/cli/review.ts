import { detailOf, NotewellError } from "../../../core/errors.js";
import { type DisplayText, type Language, render } from "../../../core/i18n.js";
import { excerpt } from "../../../core/text/script.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { KeyReader } from "../../../node/cli/key-reader.js";
import { formatDiff } from "../../../node/cli/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import type { Output } from "../../api.js";
import type { Cli } from "../../cli.js";
import { reviewMessages as messages } from "./review-messages.js";

type Proposal = Output<"review">["proposals"][number];

/** One key answers only for memories that are on the screen, so a long group is taken this many at a time. */
const BATCH = 10;

function groupsOf(proposals: Proposal[]): Proposal[][] {
  const names = new Set(proposals.map(({ group }) => group));
  return [...names].map((name) => proposals.filter(({ group }) => group === name));
}

function formatHeading(group: Proposal[], language: Language): string {
  const { kind, project } = group[0]!;
  const title = messages[kind]();
  const heading = project ? messages.inProject({ title, project }) : title;
  return colours.bold(colours.cyan(`${inert(heading[language])} (${group.length})`));
}

function formatSentence({ memory, summary }: Proposal, language: Language): string {
  const replaces = memory?.replaces && `\n  ${inert(messages.replaces({ text: memory.replaces })[language])}`;
  return `${colours.bold(inert(memory?.text ?? summary))}${replaces ?? ""}`;
}

function formatProposal(proposal: Proposal, language: Language): string {
  const { id, memory, reason, evidence, diff, problem, lapses } = proposal;
  const about = [inert(reason), lapses && messages.lapses({ date: inert(lapses) })[language]].filter(Boolean).join(" ");
  return [
    `${colours.yellow(id)}  ${formatSentence(proposal, language)}`,
    ...evidence.map(({ path, quote }) =>
      inert(quote === memory?.text ? `  (${noteNameOf(path)})` : `  "${excerpt(quote, 300)}" (${noteNameOf(path)})`),
    ),
    about && colours.dim(`  ${about}`),
    problem ? colours.red(inert(messages.onlyReject({ problem })[language])) : !memory && formatDiff(diff),
  ]
    .filter(Boolean)
    .join("\n");
}

function formatReview({ proposals }: Output<"review">, language: Language): string {
  const blocks = groupsOf(proposals).flatMap((group) => [
    formatHeading(group, language),
    ...group.map((proposal) => formatProposal(proposal, language)),
  ]);
  return [...blocks, colours.dim(messages.decide()[language])].join("\n\n");
}

const say = (text: string) => void process.stdout.write(`${text}\n`);

/** Lists the proposals or asks about them, and then points to any outward writes that wait for an answer too. */
export async function runReview(cli: Cli, isInteractive: boolean): Promise<void> {
  const { language } = cli;
  if (cli.options.json) return cli.show("review", {}, () => "");
  const reply = await cli.ask("review", {});
  const hasProposals = reply.proposals.length > 0;
  if (hasProposals && isInteractive) await reviewByKeys(cli, reply.proposals);
  else if (hasProposals) say(formatReview(reply, language));
  const count = (await cli.ask("tool/waiting", {})).writes.length;
  if (count > 0) say(`${hasProposals ? "\n" : ""}${colours.yellow(messages.outward({ count })[language])}`);
  else if (!hasProposals) say(messages.nothing()[language]);
}

/** Asks about each proposal in turn, and takes one key for an answer. */
async function reviewByKeys(cli: Cli, proposals: Proposal[]): Promise<void> {
  const { language } = cli;
  const tally = { accept: 0, reject: 0 };
  const keys = new KeyReader();
  const dimly = (text: DisplayText) => colours.dim(render(text, language));

  const answer = async (verb: keyof typeof tally, { id, memory, summary }: Proposal) => {
    try {
      const { change, state, message } = await cli.ask(`review/${verb}`, { id });
      tally[verb]++;
      const mark = verb === "accept" ? colours.green("✓") : colours.red("✗");
      const done = state === "committed" ? excerpt(memory?.text ?? summary, 60) : message;
      say(`${mark} ${colours.yellow(change)}  ${inert(done)}`);
    } catch (error) {
      // The proposal may have been answered elsewhere, which is no reason to stop asking about the rest.
      if (!(error instanceof NotewellError) || error.code === "unavailable") throw error;
      say(colours.red(inert(render(detailOf(error), language))));
    }
  };

  const askAbout = async (batch: Proposal[]) => {
    const isListed = batch.length > 1 && batch.every(({ memory }) => memory);
    if (isListed) say(batch.map((each) => `• ${formatSentence(each, language)}`).join("\n"));
    for (const [at, proposal] of batch.entries()) {
      const rest = batch.slice(at);
      const offersRest = isListed && rest.length > 1;
      say(`\n${formatProposal(proposal, language)}`);
      const offers = [
        ...(proposal.problem ? [] : [messages.keyYes()]),
        messages.keysOther(),
        ...(offersRest ? [messages.keysRest({ count: rest.length })] : []),
        messages.keyQuit(),
      ];
      say(offers.map(dimly).join("  "));
      const key = await keys.next([...(proposal.problem ? [] : "y"), ..."nsq", ...(offersRest ? "ad" : [])]);
      if (key === "q") keys.close();
      if (key === "y" || key === "n") await answer(key === "y" ? "accept" : "reject", proposal);
      if (key === "a" || key === "d") {
        for (const each of rest) if (!keys.isClosed) await answer(key === "a" ? "accept" : "reject", each);
        return;
      }
      if (keys.isClosed) return;
    }
  };

  try {
    for (const group of groupsOf(proposals)) {
      for (let at = 0; at < group.length && !keys.isClosed; at += BATCH) {
        say(`\n${formatHeading(group.slice(at), language)}`);
        await askAbout(group.slice(at, at + BATCH));
      }
    }
  } finally {
    keys.close();
  }
  say(`\n${messages.tally({ ...tally, left: proposals.length - tally.accept - tally.reject })[language]}`);
  if (tally.accept + tally.reject > 0) say(dimly(messages.undo()));
}
