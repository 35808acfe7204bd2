import { Overlay } from "../../../core/changes/overlay.js";
import { NotewellError } from "../../../core/errors.js";
import { isFields } from "../../../core/json-fields.js";
import { SkillStore } from "../../../core/skills/skill-store.js";
import { shortHash } from "../../../core/text/hash.js";
import { Layout } from "../../../core/vault/layout.js";
import type { AllowedTool } from "../catalogue.js";
import { canonicalJson } from "../exact-text.js";
import { DEFAULT_DAILY_LIMIT, skillDigestOf, type SkillReader } from "../permissions.js";
import type { Permission } from "../service.js";
import { quoted } from "../session.js";
import type { Grant } from "../settings.js";
import { setupMessages as messages } from "./messages.js";
import type { ToolsHost } from "./platform.js";
import { openCatalogue } from "./servers.js";

const MAX_DAILY_LIMIT = 1000;

export interface ListedPermission extends Required<Permission> {
  id: string;
  /** It covers nothing, because the skill or the tool has changed since it was given. */
  paused: boolean;
}

export const readerOf = ({ vault }: ToolsHost): SkillReader => ({
  overlay: () => new Overlay(vault),
  skills: () => new SkillStore(new Overlay(vault), new Layout(vault.settings().folder)),
});

function listed({ id, tool, skill, arguments: limits, dailyLimit }: Grant, paused: boolean): ListedPermission {
  return { id, tool, skill, arguments: limits, dailyLimit, paused };
}

/** Refuses a permission that limits nothing, or that no valid call could fit. */
function checkArguments({ id: tool, inputSchema }: AllowedTool, limits: Permission["arguments"]): void {
  const { properties, required } = inputSchema;
  const known = Object.keys(isFields(properties) ? properties : {});
  const unknown = Object.keys(limits).find((name) => known.length > 0 && !known.includes(name));
  if (unknown !== undefined) {
    throw new NotewellError(
      "invalid",
      messages.noSuchArgument({ tool, name: quoted(unknown), names: known.map(quoted) }),
    );
  }
  const missing = (Array.isArray(required) ? required : []).map(String).filter((name) => !Object.hasOwn(limits, name));
  if (missing.length > 0) {
    throw new NotewellError("invalid", messages.missingArguments({ tool, names: missing.map(quoted) }));
  }
  if (Object.values(limits).every((allowed) => allowed === "any")) {
    throw new NotewellError("invalid", messages.notNarrow());
  }
}

/**
 * Gives a standing permission to the skill and the tool as they are now, so write the skill first. Giving the same one
 * again renews it.
 */
export async function grantPermission(host: ToolsHost, permission: Permission): Promise<ListedPermission> {
  const { arguments: limits, dailyLimit = DEFAULT_DAILY_LIMIT } = permission;
  if (!Number.isInteger(dailyLimit) || dailyLimit < 1 || dailyLimit > MAX_DAILY_LIMIT) {
    throw new NotewellError("invalid", messages.badLimit());
  }
  const [catalogue, reader] = [openCatalogue(host), readerOf(host)];
  const tool = catalogue.require(permission.tool, "write");
  checkArguments(tool, limits);
  const skill = await reader.skills().named(permission.skill);
  const grant: Grant = {
    id: shortHash(tool.id, skill.name, canonicalJson(limits)).slice(-6),
    ...{ tool: tool.id, revision: tool.revision, skill: skill.name, arguments: limits, dailyLimit },
    skillDigest: await skillDigestOf(reader, skill),
  };
  catalogue.settings.update(
    (own) => (own.permissions = [...own.permissions.filter(({ id }) => id !== grant.id), grant]),
  );
  return listed(grant, false);
}

export function listPermissions(host: ToolsHost): Promise<ListedPermission[]> {
  const [catalogue, reader] = [openCatalogue(host), readerOf(host)];
  const describe = async (grant: Grant) => {
    const skill = await reader.skills().find(grant.skill);
    const isSameTool = catalogue.allowed().some(({ id, revision }) => id === grant.tool && revision === grant.revision);
    return listed(grant, !isSameTool || !skill || (await skillDigestOf(reader, skill)) !== grant.skillDigest);
  };
  return Promise.all(catalogue.settings.read().permissions.map(describe));
}

function grantNamed(host: ToolsHost, id: string): Grant {
  const grant = openCatalogue(host)
    .settings.read()
    .permissions.find((each) => each.id === id);
  if (grant) return grant;
  throw new NotewellError("not-found", messages.noSuchPermission({ id: quoted(id) }));
}

export const renewPermission = (host: ToolsHost, id: string) => grantPermission(host, grantNamed(host, id));

export function revokePermission(host: ToolsHost, given: string): void {
  const grant = grantNamed(host, given);
  openCatalogue(host).settings.update((own) => (own.permissions = own.permissions.filter(({ id }) => id !== grant.id)));
}
