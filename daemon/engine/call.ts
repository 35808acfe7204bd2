import { NotewellError } from "../core/errors.js";
import type { DisplayText } from "../core/i18n.js";
import { LIMITS, MEGABYTE } from "../core/limits.js";
import { firstIssue } from "../core/schema-issues.js";
import { type Input, type OperationName, OPERATIONS, type Operations, type RawOutput } from "../features/api.js";
import { requestMessages } from "./messages.js";

export function tooLarge(what: DisplayText = requestMessages.request()): NotewellError {
  return new NotewellError("too-large", requestMessages.tooLarge({ what, limit: LIMITS.requestBytes / MEGABYTE }));
}

export function checkInput<Name extends OperationName>(name: Name, given: unknown): Input<Name> {
  const parsed = OPERATIONS[name].input.safeParse(given);
  if (parsed.success) return parsed.data as Input<Name>;
  const { path, problem } = firstIssue(OPERATIONS[name].input, given);
  const field = path[0]?.toString() ?? requestMessages.wholeRequest();
  // Our own messages continue the field's name as a sentence, and zod's stand alone.
  const describe = problem.id.startsWith("zod.") ? requestMessages.badField : requestMessages.fieldIs;
  throw new NotewellError("invalid", describe({ field, problem }));
}

export function call<Name extends OperationName>(
  operations: Operations,
  name: Name,
  input: Input<Name>,
): Promise<RawOutput<Name>> {
  return operations[name](input);
}
