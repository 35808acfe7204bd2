import * as z from "zod";
import { strings } from "../../core/schemas.js";
import { shortHash } from "../../core/text/hash.js";
import type { DeviceSettings } from "../../kernel/ports/device-settings.js";

/** The names of this feature's files in the device's home. */
export const filesOf = (vaultKey: string) => ({
  settings: "tools",
  catalogue: `tools/${shortHash(vaultKey)}/seen`,
  ledger: `tools/${shortHash(vaultKey)}/writes`,
});

const variables = z.record(z.string(), z.string()).default({});

const server = z.object({
  name: z.string(),
  /** It is new whenever the name comes to stand for another program or address. */
  id: z.string(),
  command: strings.optional(),
  /** The PATH on which the command was found, because a daemon that runs as a service has a shorter one. */
  path: z.string().optional(),
  env: variables,
  /** Like `env`, but the values are removed from everything that the server says. */
  secrets: variables,
  url: z.url({ protocol: /^https?$/ }).optional(),
  bearer: z.string().optional(),
  /** Each mark holds for one revision of the tool's definition. */
  allowed: z.array(z.object({ name: z.string(), access: z.enum(["read", "write"]), revision: z.string() })).default([]),
});
export type Server = z.infer<typeof server>;

const grant = z.object({
  id: z.string(),
  tool: z.string(),
  revision: z.string(),
  skill: z.string(),
  /** A hash of the skill as it was when the permission was given. */
  skillDigest: z.string(),
  arguments: z.record(z.string(), z.union([strings, z.literal("any")])),
  dailyLimit: z.int().min(1),
});
export type Grant = z.infer<typeof grant>;

const ofVault = z.object({
  servers: z.array(server).default([]),
  permissions: z.array(grant).default([]),
  /** The parts of skills, and the shareable notes, that the owner has trusted although they were written elsewhere. */
  trusted: z.record(z.string(), strings).default({}),
});
type OfVault = z.infer<typeof ofVault>;
const settings = z.looseObject({ vaults: z.record(z.string(), ofVault).default({}) });

/** One vault's servers and permissions on this device. Only the owner's own commands write them, and never the daemon. */
export class ToolSettings {
  constructor(
    private readonly deviceSettings: DeviceSettings,
    private readonly vaultKey: string,
  ) {}

  read(): OfVault {
    return (
      this.deviceSettings.read(filesOf(this.vaultKey).settings, settings)?.vaults[this.vaultKey] ?? ofVault.parse({})
    );
  }

  update(change: (own: OfVault) => void): void {
    const all = this.deviceSettings.read(filesOf(this.vaultKey).settings, settings);
    const own = all?.vaults[this.vaultKey] ?? ofVault.parse({});
    change(own);
    this.deviceSettings.write(filesOf(this.vaultKey).settings, {
      ...all,
      vaults: { ...all?.vaults, [this.vaultKey]: own },
    });
  }
}
