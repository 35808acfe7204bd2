import * as z from "zod";
import { redact } from "../../../core/safety/secrets.js";
import { MAX_COMPARED } from "../api.js";
import type { SkillsDeps } from "../deps.js";

const keptRequest = z.object({
  skill: z.string(),
  at: z.string(),
  text: z.string().optional(),
  /** The note that the skill was run on. Its text is read again, under the privacy settings of that day. */
  path: z.string().optional(),
  parameters: z.record(z.string(), z.string()).optional(),
});
type KeptRequest = z.infer<typeof keptRequest>;
export type RunRequest = Omit<KeptRequest, "skill" | "at">;

const MAX = { characters: 20_000, inAll: 200 };

/** The requests stay on this device and out of git, because they may quote any note. */
const recordIn = ({ state }: Pick<SkillsDeps, "state">) =>
  state.open("skills/requests", z.object({ requests: z.array(keptRequest).default([]) }));

/** The same for two requests that ask the same. */
export const requestKey = ({ text, path, parameters = {} }: RunRequest) =>
  JSON.stringify([text?.trim(), path, Object.entries(parameters).sort()]);

/** Keeps what a run was asked, for `skill compare` to replay. */
export function keepRequest(deps: Pick<SkillsDeps, "now" | "state">, skill: string, given: RunRequest): void {
  if (requestKey(given).length > MAX.characters) return;
  const parameters = Object.fromEntries(
    Object.entries(given.parameters ?? {}).map(([name, value]) => [name, redact(value)]),
  );
  const added = {
    skill,
    at: deps.now().toISOString(),
    text: given.text && redact(given.text),
    path: given.path,
    parameters,
  };
  recordIn(deps).update((record) => {
    const own = record.requests.filter((each) => each.skill === skill && requestKey(each) !== requestKey(added));
    const others = record.requests.filter((each) => each.skill !== skill);
    record.requests = [added, ...own.slice(0, MAX_COMPARED - 1), ...others].slice(0, MAX.inAll);
  });
}

export const keptRequests = (deps: Pick<SkillsDeps, "state">, names: string[]): KeptRequest[] =>
  recordIn(deps)
    .read()
    .requests.filter(({ skill }) => names.includes(skill));
