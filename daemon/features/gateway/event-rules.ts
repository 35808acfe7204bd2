import * as z from "zod";
import { NotewellError } from "../../core/errors.js";
import { fieldAt, parsedOr } from "../../core/json-fields.js";
import { parametersOf } from "../../core/skills/parameters.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { gatewayMessages } from "./messages.js";

/** What the owner says about one webhook's events. A field is a path such as `pull_request.number`. */
export const eventRules = z.object({
  /** The field that fills each parameter. */
  parameters: z.record(z.string(), z.string()).optional(),
  /** The values that each field must have for the skill to run. */
  only: z.record(z.string(), z.array(z.string())).optional(),
});
export type EventRules = z.infer<typeof eventRules>;

const FIELD = /^[^.\s]+(?:\.[^.\s]+)*$/;

export function requireValidRules(skill: Skill, { parameters = {}, only = {} }: EventRules): void {
  const name = Object.keys(parameters).find((each) => !parametersOf(skill).includes(each));
  if (name !== undefined) {
    throw new NotewellError("invalid", gatewayMessages.noSuchParameter({ skill: skill.name, name }));
  }
  const field = [...Object.values(parameters), ...Object.keys(only)].find((each) => !FIELD.test(each));
  if (field !== undefined) throw new NotewellError("invalid", gatewayMessages.badField({ field }));
  if (Object.values(only).some((values) => values.includes(""))) {
    throw new NotewellError("invalid", gatewayMessages.emptyValue());
  }
}

export function isWanted({ only = {} }: EventRules, body: string): boolean {
  const event = parsedOr(body.trim(), undefined);
  return Object.entries(only).every(([field, values]) => {
    const value = fieldAt(event, field);
    return values.includes(typeof value === "string" ? value : JSON.stringify(value));
  });
}
