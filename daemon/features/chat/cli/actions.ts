import { Overlay } from "../../../core/changes/overlay.js";
import { NotewellError } from "../../../core/errors.js";
import { requireUnattended } from "../../../core/skills/saved-run.js";
import { SkillStore } from "../../../core/skills/skill-store.js";
import { webAddress } from "../../../core/text/address.js";
import { Layout } from "../../../core/vault/layout.js";
import { colours, inert } from "../../../node/cli/terminal.js";
import { UsageError } from "../../../node/cli/usage-error.js";
import { deviceSettingsIn } from "../../../node/disk/device-settings.js";
import type { Cli } from "../../cli.js";
import { ChatFailure, type Credentials } from "../adapter.js";
import { Bots, type PlatformName, platformOf, type Reports } from "../bots.js";
import { openAdapter } from "../node/platforms/index.js";
import { setupMessages as messages } from "../setup-messages.js";
import { askHidden } from "./ask-hidden.js";

export interface PostOptions {
  skill?: string[];
  digest?: boolean;
  group?: boolean;
  off?: boolean;
  on?: PlatformName;
}

const CHECK_MS = 30_000;

const botsOf = ({ device, vault }: Cli) => new Bots(deviceSettingsIn(device.home), vault.root, () => new Date());

/** A token must not cross a network in the clear. */
function isSafeAddress(given: string): boolean {
  const url = webAddress(given);
  return url?.protocol === "https:" || /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url?.hostname ?? "");
}

export async function connect(cli: Cli, platform: PlatformName, baseUrl: string | undefined): Promise<void> {
  const { env } = cli.device;
  const bots = botsOf(cli);
  if (baseUrl !== undefined && !isSafeAddress(baseUrl)) throw new UsageError(messages.badAddress());
  const secret = async (name: string) => {
    const value = env[name]?.trim() || (await askHidden(name));
    if (!value) throw new NotewellError("invalid", messages.needsVariable({ name }));
    return value;
  };
  const credentials: Credentials =
    platform === "telegram"
      ? { platform, baseUrl, token: await secret("TELEGRAM_BOT_TOKEN") }
      : { platform, baseUrl, appId: await secret("FEISHU_APP_ID"), appSecret: await secret("FEISHU_APP_SECRET") };
  const { id, name } = await openAdapter(credentials, env)
    .then((adapter) => adapter.identify(AbortSignal.timeout(CHECK_MS)))
    .catch((error: unknown) => {
      if (!(error instanceof ChatFailure)) throw error;
      throw new NotewellError("unavailable", messages.notChecked({ cause: error.detail }));
    });
  const pairingCode = bots.connect(credentials, { id, name }, cli.language);
  cli.print(
    { pairingCode, bot: name },
    () => messages.sendCode({ name: inert(name), code: colours.bold(pairingCode) })[cli.language],
  );
}

export function disconnect(cli: Cli, platform: PlatformName): void {
  botsOf(cli).disconnect(platform);
  cli.print({ disconnected: true }, () => messages.disconnected({ platform })[cli.language]);
}

export async function post(cli: Cli, { skill = [], digest = false, group, off = false, on }: PostOptions) {
  if (off === (digest || skill.length > 0)) throw new UsageError(messages.whatToPost());
  const settings = cli.vault.settings();
  const store = new SkillStore(new Overlay(cli.vault), new Layout(settings.folder));
  const skills = await Promise.all(skill.map((name) => store.named(name)));
  for (const each of skills) requireUnattended(each, settings);
  const wanted = { digest, skills: skills.map(({ name }) => name) };

  const bots = botsOf(cli);
  const [bot, another] = bots.all().filter((each) => on === undefined || platformOf(each) === on);
  if (!bot) throw new NotewellError("not-found", messages.noBot());
  if (another) throw new UsageError(messages.whichBot());
  if (!group) bots.postToOwner(bot, off ? undefined : wanted);
  else if (off) bots.leaveGroups(bot);
  else {
    const [pairingCode, name] = [bots.inviteGroup(bot, wanted), inert(bot.name).replace(/^@/, "")];
    // In a group, a bot hears only what is addressed to it.
    const line = colours.bold(`${platformOf(bot) === "telegram" ? "/pair" : ""}@${name} ${pairingCode}`);
    return cli.print({ pairingCode }, () => messages.sendInGroup({ name, line })[cli.language]);
  }
  list(cli);
}

export function list(cli: Cli): void {
  const bots = botsOf(cli)
    .all()
    .map((bot) => {
      const { name, owner, reports, groups } = bot;
      return { platform: platformOf(bot), name, paired: owner !== undefined, reports, groups };
    });
  const whatOf = ({ digest, skills }: Reports) => [...(digest ? [messages.digest()] : []), ...skills];
  const lines = bots.flatMap(({ platform, name, paired, reports, groups }) => [
    messages[paired ? "paired" : "unpaired"]({ platform, name }),
    ...(reports ? [messages.toOwner({ what: whatOf(reports) })] : []),
    ...groups.map((each) => messages.toGroup({ chat: each.chat, what: whatOf(each) })),
  ]);
  cli.print({ bots }, () =>
    (lines.length > 0 ? lines : [messages.noBot()]).map((line) => inert(line[cli.language])).join("\n"),
  );
}
