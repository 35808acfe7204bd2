import * as z from "zod";
import { NotewellError } from "../../core/errors.js";
import { requireUnattended } from "../../core/skills/saved-run.js";
import { webAddress } from "../../core/text/address.js";
import type { DeviceSettings } from "../../kernel/ports/device-settings.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { type EventRules, eventRules, requireValidRules } from "./event-rules.js";
import { gatewayMessages } from "./messages.js";

const target = z.object({
  url: z.url({ protocol: /^https?$/ }),
  format: z.enum(["slack", "feishu", "plain"]),
  secret: z.string().optional(),
  digest: z.boolean().default(false),
  skills: z.array(z.string()).default([]),
});
const ofVault = z.object({
  host: z.string().default("127.0.0.1"),
  port: z.int().min(1).max(65_535).optional(),
  /** Each secret is keyed by the skill that its webhook starts. */
  secrets: z
    .record(
      z.string(),
      z.string().regex(/^whsec_[A-Za-z0-9+/]{32,}=*$/, "must be whsec_ and 24 bytes or more in Base64"),
    )
    .default({}),
  rules: z.record(z.string(), eventRules).default({}),
  targets: z.array(target).default([]),
});
const settings = z.looseObject({ vaults: z.record(z.string(), ofVault).default({}) });
export type Target = z.infer<typeof target>;

/** A chat's webhook address is itself a secret, so only its start and end are ever shown. */
export const labelOf = ({ url }: Target) => `${new URL(url).host}/…${url.slice(-4)}`;

const newSecret = () => `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;

function usualFormatOf({ hostname }: URL): Target["format"] {
  if (/(?:^|\.)slack\.com$/.test(hostname)) return "slack";
  return /(?:^|\.)(?:feishu\.cn|larksuite\.com)$/.test(hostname) ? "feishu" : "plain";
}

/** One vault's webhooks on this device. Nothing in the vault can add to them. */
export class Webhooks {
  constructor(
    private readonly deviceSettings: DeviceSettings,
    private readonly vaultKey: string,
    private readonly openView: () => Pick<VaultView, "settings" | "skills">,
  ) {}

  read(): z.infer<typeof ofVault> {
    return this.deviceSettings.read("webhooks", settings)?.vaults[this.vaultKey] ?? ofVault.parse({});
  }

  rulesOf(skill: string): EventRules {
    return new Map(Object.entries(this.read().rules)).get(skill) ?? {};
  }

  /** Rules that are not given stay as they were, so that asking for the secret again widens nothing. */
  async listen(given: string, { port, host, parameters, only }: { port?: number; host?: string } & EventRules) {
    const [skill = ""] = await this.skillsNamed([given]);
    requireValidRules(await this.openView().skills().named(skill), { parameters, only });
    const own = { ...this.rulesOf(skill), ...(parameters && { parameters }), ...(only && { only }) };
    const old = this.read();
    const chosen = port ?? old.port ?? NaN;
    if (!ofVault.shape.port.safeParse(chosen).success) {
      throw new NotewellError("invalid", gatewayMessages.needsPort());
    }
    const secret = new Map(Object.entries(old.secrets)).get(skill) ?? newSecret();
    const [secrets, rules] = [
      { ...old.secrets, [skill]: secret },
      { ...old.rules, [skill]: own },
    ];
    this.save({ ...old, port: chosen, host: host ?? old.host, secrets, rules });
    return { ...this.list().listening.find((each) => each.skill === skill)!, secret };
  }

  async post(
    url: string,
    options: { format?: Target["format"]; secret?: string | undefined; digest?: boolean; skills: string[] },
  ) {
    const address = webAddress(url);
    if (!address) throw new NotewellError("invalid", gatewayMessages.badAddress());
    const skills = await this.skillsNamed(options.skills);
    const { format = usualFormatOf(address), secret, digest = skills.length === 0 } = options;
    if (secret && format === "slack") {
      throw new NotewellError("invalid", gatewayMessages.slackSecret());
    }
    const old = this.read();
    const others = old.targets.filter((each) => each.url !== address.href);
    this.save({ ...old, targets: [...others, { url: address.href, format, secret, digest, skills }] });
    return this.list().posting.at(-1)!;
  }

  list() {
    const { host, port, secrets, targets } = this.read();
    const base = `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
    return {
      listening: Object.keys(port ? secrets : {}).map((skill) => ({
        skill,
        url: `${base}/skills/${encodeURIComponent(skill)}`,
        ...this.rulesOf(skill),
      })),
      posting: targets.map((each) => ({
        to: labelOf(each),
        format: each.format,
        digest: each.digest,
        skills: each.skills,
      })),
    };
  }

  /** `given` is the skill that a webhook starts, or a target's address: in full, as `list` shows it, or just its host. */
  remove(given: string): void {
    const old = this.read();
    const isNamed = (each: Target) =>
      [each.url, labelOf(each), new URL(each.url).host].includes(webAddress(given)?.href ?? given);
    const secrets = Object.fromEntries(Object.entries(old.secrets).filter(([skill]) => skill !== given));
    const found = old.targets.filter(isNamed).length + Number(Object.hasOwn(old.secrets, given));
    if (found !== 1) {
      throw new NotewellError("not-found", found === 0 ? gatewayMessages.unknown() : gatewayMessages.ambiguous());
    }
    const rules = Object.fromEntries(Object.entries(old.rules).filter(([skill]) => skill !== given));
    this.save({ ...old, secrets, rules, targets: old.targets.filter((each) => !isNamed(each)) });
  }

  private async skillsNamed(names: string[]): Promise<string[]> {
    const view = this.openView();
    const store = view.skills();
    const skills = await Promise.all(names.map((name) => store.named(name)));
    for (const skill of skills) requireUnattended(skill, view.settings);
    return skills.map(({ name }) => name);
  }

  private save(own: z.infer<typeof ofVault>): void {
    const all = this.deviceSettings.read("webhooks", settings);
    this.deviceSettings.write("webhooks", { ...all, vaults: { ...all?.vaults, [this.vaultKey]: own } });
  }
}
