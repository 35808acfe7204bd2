import { NotewellError } from "../../core/errors.js";
import type { Skill } from "../../core/skills/skill-store.js";
import type { ToolsService } from "../tools/index.js";
import type { Target } from "./github/github.js";
import { parseRepository } from "./github/repository.js";
import { guardianMessages } from "./messages.js";
import type { StyleOptions } from "./style/look-at-pull.js";

export const DEFAULT_SERVER = "github";
export const GUARDIAN_FIELDS = { repository: "default-repo", server: "github-server", language: "comment-language" };

/** `parameters` are a run's. Without them, the skill's defaults hold. */
export function targetOf({ metadata }: Skill, parameters: Record<string, string> = {}): Target {
  const repository = parseRepository(parameters.repo ?? metadata.get(GUARDIAN_FIELDS.repository) ?? "");
  return { ...repository, server: metadata.get(GUARDIAN_FIELDS.server) ?? DEFAULT_SERVER };
}

export function daysOf({ metadata }: Skill, parameters: Record<string, string> = {}): number {
  const given = parameters.days ?? metadata.get("default-days") ?? "14";
  if (/^[1-9]\d{0,3}$/.test(given)) return Number(given);
  throw new NotewellError("invalid", guardianMessages.badDays({ given }));
}

export function styleOptionsOf({ metadata }: Skill, server: string, outside: Pick<ToolsService, "find">): StyleOptions {
  return {
    ignored: (metadata.get("ignore") ?? "").split(",").flatMap((pattern) => pattern.trim() || []),
    language: metadata.get(GUARDIAN_FIELDS.language) === "zh" ? "zh" : "en",
    canUpdate: "tool" in outside.find(`${server}/update_issue_comment`),
  };
}
