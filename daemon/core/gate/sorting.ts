import { memoryMessages } from "../memory/messages.js";
import { sortNote } from "../memory/shared-notes.js";
import { noteNameOf } from "../vault/paths.js";
import type { Effect, GateContext } from "./context.js";
import type { ProposalOf } from "./proposal.js";

/** Parts a memory note that two projects have shared. The user decides, since entries with no evidence are a guess. */
export async function sortSharedNote(gate: GateContext, proposed: ProposalOf<"sorting">): Promise<Effect> {
  await sortNote(gate, proposed);
  const note = noteNameOf(proposed.path);
  return {
    summary: `Sort the memories in ${note} by project`,
    subject: `sorting ${note}`,
    text: proposed.moves.flatMap(({ ids }) => ids).join(" "),
    review: memoryMessages.sharedNote({ note }),
  };
}
