import * as z from "zod";
import { NotewellError } from "../../core/errors.js";
import { type Language, LANGUAGES } from "../../core/i18n.js";
import type { DeviceSettings } from "../../kernel/ports/device-settings.js";
import type { Credentials, Incoming } from "./adapter.js";
import { setupMessages } from "./setup-messages.js";

export const PLATFORMS = ["telegram", "feishu"] as const;
export type PlatformName = (typeof PLATFORMS)[number];

/** Twelve of these characters are 60 bits, which nobody can guess in an hour. So wrong tries need not lock anyone out. */
const CODE = { characters: "23456789ABCDEFGHJKLMNPQRSTUVWXYZ", length: 12, lifeMs: 3_600_000 };

const baseUrl = z.string().optional();
const reports = z.object({ digest: z.boolean().default(false), skills: z.array(z.string()).default([]) });
const code = z.object({ value: z.string().min(CODE.length), expires: z.number() });
const bot = z.object({
  credentials: z.discriminatedUnion("platform", [
    z.object({ platform: z.literal("telegram"), token: z.string(), baseUrl }),
    z.object({ platform: z.literal("feishu"), appId: z.string(), appSecret: z.string(), baseUrl }),
  ]),
  id: z.string(),
  name: z.string(),
  /** For what the bot says unasked, and for messages that show no language. */
  language: z.enum(LANGUAGES),
  owner: z.object({ chat: z.string(), sender: z.string(), since: z.number(), code: z.string().optional() }).optional(),
  /** What goes to the owner's own chat. */
  reports: reports.optional(),
  groups: z.array(reports.extend({ chat: z.string() })).default([]),
  code: code.optional(),
  groupCode: code.extend({ reports }).optional(),
});
const settings = z.looseObject({ vaults: z.record(z.string(), z.array(bot)).default({}) });
export type Bot = z.infer<typeof bot>;
export type Reports = z.infer<typeof reports>;

export const platformOf = ({ credentials }: Bot): PlatformName => credentials.platform;
/** Ids of chats and messages mean something only to one bot. */
export const keyOf = (each: Bot) => `${platformOf(each)} ${each.id}`;

export const isUsedCode = ({ owner }: Bot, text: string) =>
  text
    .normalize("NFKC")
    .trim()
    .replace(/^\/start /, "")
    .toUpperCase() === owner?.code;

/** One vault's bots on this device, and whom they are paired with. Nothing in the vault can add to them. */
export class Bots {
  constructor(
    private readonly deviceSettings: DeviceSettings,
    private readonly vaultKey: string,
    private readonly now: () => Date,
  ) {}

  all(): Bot[] {
    return this.deviceSettings.read("chats", settings)?.vaults[this.vaultKey] ?? [];
  }

  find(key: string): Bot | undefined {
    return this.all().find((each) => keyOf(each) === key);
  }

  /** Gives the pairing code. If the bot is the same as before, its pairings hold until someone uses that code. */
  connect(credentials: Credentials, identity: { id: string; name: string }, language: Language): string {
    const fresh = { credentials, ...identity, language, groups: [], code: this.newCode() };
    const vaults = Object.entries(this.deviceSettings.read("chats", settings)?.vaults ?? {});
    const [other] = vaults.find(([key, all]) => key !== this.vaultKey && all.map(keyOf).includes(keyOf(fresh))) ?? [];
    if (other) throw new NotewellError("conflict", setupMessages.otherVault({ vault: other }));
    const old = this.find(keyOf(fresh));
    this.save(credentials.platform, { ...old, ...fresh, groups: old?.groups ?? [] });
    return fresh.code.value;
  }

  disconnect(platform: PlatformName): void {
    this.save(platform, undefined);
  }

  /** Without `wanted`, no more reports go to the owner's chat. */
  postToOwner(old: Bot, wanted: Reports | undefined): void {
    this.save(platformOf(old), { ...old, reports: wanted });
  }

  /** Gives the code that the owner sends in the group. */
  inviteGroup(old: Bot, wanted: Reports): string {
    const groupCode = { ...this.newCode(), reports: wanted };
    this.save(platformOf(old), { ...old, groupCode });
    return groupCode.value;
  }

  leaveGroups(old: Bot): void {
    this.save(platformOf(old), { ...old, groups: [], groupCode: undefined });
  }

  /** The bot as it is once this message has paired its chat, or nothing if the message holds no valid code. */
  pairedBy(old: Bot, { chat, sender, date, text, isGroup, isForwarded }: Incoming): Bot | undefined {
    // Only a few words are tried, so that one long message cannot hold many guesses.
    const words = text.normalize("NFKC").toUpperCase().trim().split(/\s+/, 4);
    const wanted = isGroup ? old.groupCode : old.code;
    if (!wanted || isForwarded || !words.includes(wanted.value)) return undefined;
    if (this.now().getTime() > wanted.expires) return undefined;
    if (!isGroup) return { ...old, code: undefined, owner: { chat, sender, since: date, code: wanted.value } };
    if (sender !== old.owner?.sender) return undefined;
    const groups = [...old.groups.filter((each) => each.chat !== chat), { chat, ...old.groupCode!.reports }];
    return { ...old, groupCode: undefined, groups };
  }

  save(platform: PlatformName, changed: Bot | undefined): void {
    const all = this.deviceSettings.read("chats", settings);
    const own = [...this.all().filter((each) => platformOf(each) !== platform), ...(changed ? [changed] : [])];
    this.deviceSettings.write("chats", { ...all, vaults: { ...all?.vaults, [this.vaultKey]: own } });
  }

  private newCode() {
    const { characters, length, lifeMs } = CODE;
    const random = [...crypto.getRandomValues(new Uint8Array(length))];
    const value = random.map((byte) => characters[byte % characters.length]).join("");
    return { value, expires: this.now().getTime() + lifeMs };
  }
}
