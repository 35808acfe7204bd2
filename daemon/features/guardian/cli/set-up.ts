import type { Message } from "../../../core/i18n.js";
import { fieldsOf, listOf } from "../../../core/json-fields.js";
import { inert } from "../../../node/cli/terminal.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import type { Cli } from "../../cli.js";
import { formatPermission } from "../../tools/node/index.js";
import { installInput, JOBS, KINDS, SEVERITIES } from "../api.js";
import { fullName, parseRepository } from "../github/repository.js";
import { connectServer, turnOnTools, UPDATE_COMMENT } from "./connect.js";
import { setupMessages as messages } from "./messages.js";
import type { SetupOptions } from "./options.js";
import { askOwnCommand } from "./own-command.js";
import { offerPermissions } from "./permit.js";

/** Each step keeps what is already there, so the command can be run again after any failure. */
export async function setUp(cli: Cli, given: string, command: string[], options: SetupOptions): Promise<void> {
  const repository = parseRepository(given);
  const name = fullName(repository);
  if (!installInput.shape.labels.safeParse(options.label).success) {
    throw new UsageError(messages.badLabel({ kinds: [...KINDS, ...SEVERITIES] }));
  }
  const port = options.webhookPort;
  if (port !== undefined && !(Number.isInteger(port) && port > 0 && port < 65_536)) {
    throw new UsageError(messages.badPort());
  }
  if (!options.yes && !process.stdin.isTTY) throw new UsageError(messages.needsYes());

  const listed = await connectServer(cli, command, options);
  const server = listed.name;
  const canUpdate = (await turnOnTools(cli, listed, options)).includes(UPDATE_COMMENT);
  const installed = await cli.ask("guardian/install", {
    repository: name,
    server,
    labels: options.label,
    verify: true,
  });
  const { account = "", skills, conventions, labels } = installed;
  const { granted, kept, ...permissions } = await offerPermissions(
    cli,
    { ...repository, server },
    installed,
    canUpdate,
    options,
  );
  const webhook = port
    ? await askOwnCommand(cli, ["webhook", "listen", skills.style.name, "--port", String(port)])
    : undefined;
  const { listening, posting } = await askOwnCommand(cli, ["webhook", "list"]);
  const isListening = listOf(listening).some((each) => fieldsOf(each).skill === skills.style.name);
  const missing = [...installed.holds, ...(await stillMissing(cli, skills.report.name, listOf(posting)))];

  const lines = [
    messages.done({ repository: name, server, account }),
    "",
    ...JOBS.map((job) => {
      const { name: skill, schedule } = skills[job];
      return messages[job]({ skill, when: schedule ? messages.scheduled({ schedule }) : messages.onRequest() });
    }),
    "",
    ...(granted.length > 0 ? [messages.granted(), ...granted.map(formatPermission), ""] : []),
    ...(kept.length > 0 ? [messages.kept(), ...kept.map(formatPermission), ""] : []),
    ...(permissions.labels ? [] : [messages.labelsWait({ labels })]),
    ...(permissions.comment ? [] : [messages.commentWaits()]),
    ...(canUpdate ? [] : [messages.commentsOnce()]),
    ...(conventions ? [messages.fillIn({ path: conventions })] : []),
    ...(webhook ? [messages.webhook({ url: String(webhook.url), secret: String(webhook.secret) })] : []),
    ...(isListening ? [] : [messages.noWebhook()]),
    "",
    ...(missing.length > 0 ? [messages.stillMissing(), ...missing.map((what) => messages.item({ what })), ""] : []),
    messages.tryIt({ triage: skills.triage.name, history: skills.history.name }),
  ];
  cli.print(
    { repository: name, server, account, skills, conventions, labels, permissions, granted, webhook, missing },
    () => lines.map((line) => (typeof line === "string" ? line : inert(line[cli.language]))).join("\n"),
  );
}

async function stillMissing(cli: Cli, report: string, targets: unknown[]): Promise<Message[]> {
  const { learning, daemon, sync } = await cli.ask("status", {});
  const bots = listOf((await askOwnCommand(cli, ["chat", "list"])).bots).map(fieldsOf);
  const places = [...targets, ...bots.flatMap(({ reports, groups }) => [reports, ...listOf(groups)])];
  const isPosted = places.some((place) => listOf(fieldsOf(place).skills).includes(report));
  return [
    ...(learning.model ? [] : [messages.noModel()]),
    ...(isPosted ? [] : [messages[bots.length > 0 ? "notPosted" : "noChat"]({ report })]),
    ...(daemon ? [] : [messages.noDaemon()]),
    ...(sync.runner.isThisDevice ? [] : [messages.otherRunner({ device: sync.runner.device })]),
  ];
}
