import { allParameters, declaredParameters, fillParameters } from "../../../core/skills/parameters.js";
import { withoutSection } from "../../../core/skills/sections.js";
import { clipped, tagged, underHeadings } from "../../../kernel/model/material.js";
import type { Run } from "./audience.js";
import { showNote } from "./tools.js";

export const MAX_PAYLOAD_CHARACTERS = 20_000;
/** A number or a name, which is too little to carry an order. */
const ONE_WORD = /^[\w./#@:+-]{1,80}$/;

/** A stranger's words are not put among the instructions. Their placeholder stays, and they are listed as material. */
function valuesInInstructions({ skill, parameters, fromEvent }: Run): Record<string, string> {
  const optional = allParameters(skill).filter(({ isRequired }) => isRequired === false);
  const values = { ...Object.fromEntries(optional.map(({ name }) => [name, "(not given)"])), ...parameters };
  return Object.fromEntries(
    Object.entries(values).filter(([name, value]) => !fromEvent.includes(name) || ONE_WORD.test(value)),
  );
}

/** The first message of a run. Declared parameters are listed, because the instructions need not hold their placeholders. */
export function showRun(
  run: Run,
  material: string[] = [],
  instructions = withoutSection(run.skill.body, "sources").trim(),
): string {
  const { skill, parameters, fromEvent, request, payload, note } = run;
  const own = declaredParameters(skill).filter(
    ({ name }) => Object.hasOwn(parameters, name) && !fromEvent.includes(name),
  );
  return underHeadings({
    "The skill to follow": [
      tagged("skill", fillParameters(skill, instructions, valuesInInstructions(run)), { name: skill.name }),
    ],
    "Its parameters": [
      ...own.map(({ name, description }) => tagged("request", parameters[name]!, { parameter: name, description })),
      ...fromEvent.map((name) => tagged("payload", parameters[name]!, { parameter: name })),
    ],
    "The note to run it on": note ? [showNote(note)] : [],
    "Material from my notes": material,
    "What the webhook sent": payload ? [tagged("payload", clipped(payload, MAX_PAYLOAD_CHARACTERS))] : [],
    "The request": request ? [tagged("request", request)] : [],
  });
}
