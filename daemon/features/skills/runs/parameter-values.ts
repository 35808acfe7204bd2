import { NotewellError } from "../../../core/errors.js";
import { fieldAt } from "../../../core/json-fields.js";
import { withoutInvisible } from "../../../core/safety/screen.js";
import { allParameters } from "../../../core/skills/parameters.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import type { Run } from "./audience.js";
import { runMessages } from "./messages.js";

const MAX_EVENT_VALUE = 300;

interface Sources {
  given: Record<string, string>;
  request: string | undefined;
  event: unknown;
  /** The event's field for each parameter that the owner has mapped. */
  mapped: Record<string, string>;
}

/** An event's field is a stranger's text, so only one short line of it can be a parameter. */
function valueIn(event: unknown, field: string): string | undefined {
  const value = fieldAt(event, field);
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") return undefined;
  const text = withoutInvisible(String(value)).trim();
  return text !== "" && text.length <= MAX_EVENT_VALUE && !/[\p{Cc}\p{Zl}\p{Zp}]/u.test(text) ? text : undefined;
}

/** The first of these fills a parameter: what was given, a mapped field, its default, a field of its name, the request. */
export function parameterValues(
  skill: Skill,
  { given, request, event, mapped }: Sources,
): Pick<Run, "parameters" | "fromEvent" | "unfilled"> {
  const all = allParameters(skill);
  const names = all.map(({ name }) => name);
  const unknown = Object.keys(given).find((each) => !names.includes(each));
  if (unknown !== undefined) {
    const known = names.length > 0 ? names : runMessages.none();
    throw new NotewellError("invalid", runMessages.unknownParameter({ name: skill.name, unknown, known }));
  }
  const [values, fromEvent] = [new Map(Object.entries(given)), new Array<string>()];
  for (const { name, default: usual } of all.filter(({ name }) => !values.has(name))) {
    const field = Object.hasOwn(mapped, name) ? mapped[name] : usual === undefined ? name : undefined;
    const sent = field === undefined ? undefined : valueIn(event, field);
    if (sent !== undefined) fromEvent.push(name);
    if ((sent ?? usual) !== undefined) values.set(name, (sent ?? usual)!);
  }
  const open = () => all.filter(({ name, isRequired }) => !values.has(name) && isRequired !== false);
  if (open().length === 1 && request !== undefined) values.set(open()[0]!.name, request);
  const missing = open().filter(({ isRequired }) => isRequired);
  if (missing.length > 0) {
    const flags = missing.map(
      ({ name, description }) => `${flagsFor([name])}${description ? ` (${description})` : ""}`,
    );
    throw new NotewellError("invalid", runMessages.needsParameters({ name: skill.name, flags }));
  }
  return { parameters: Object.fromEntries(values), fromEvent, unfilled: open().map(({ name }) => name) };
}

export const flagsFor = (names: string[]) => names.map((name) => `--param ${name}=…`).join(" ");
