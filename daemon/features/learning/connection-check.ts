import { detailOf } from "../../core/errors.js";
import type { Message } from "../../core/i18n.js";
import { ModelFailure } from "../../kernel/ports/model.js";
import type { Models } from "../../kernel/ports/models.js";
import { connectionMessages } from "./connection-messages.js";
import { distil, isWorthReading } from "./lessons/distil.js";
import type { ExistingKnowledge } from "./lessons/existing-knowledge.js";
import { chunkFrom } from "./lessons/conversation-chunk.js";
import { CapTooLow } from "../../kernel/model/budget.js";

const NOTHING_KNOWN: ExistingKnowledge = { memories: [], superseded: [], skills: [], lessons: [] };
const SAMPLE = chunkFrom(
  {
    path: "Sample.md",
    id: "sample",
    project: undefined,
    repository: undefined,
    isOffRecord: false,
    turns: [
      { id: "t-1", role: "user", time: "2026-01-05", text: "From now on, give me distances in kilometres, not miles." },
      { id: "t-2", role: "assistant", time: "2026-01-05", text: "Understood. The walk is 8 kilometres." },
    ],
  },
  0,
);

/**
 * Screens and reads a made-up conversation with the prompts, schemas and limits that `learn` uses, and keeps nothing.
 * A bare greeting would pass with a model that cannot learn at all.
 */
export async function connectionFinding(models: Models): Promise<["ok" | "warning" | "failed", Message]> {
  await models.recheckLocalModels();
  const opened = await models.open();
  if (!opened) return ["warning", connectionMessages.notConnected()];
  const { baseUrl, cheap, strong, dailyCap } = opened.connection;
  const notices = models.unknownPriceNotices();
  const withNotices = (first: Message) =>
    notices.reduce((finding, notice) => connectionMessages.withNotice({ finding, notice }), first);
  let isScreened = false;
  try {
    await isWorthReading(opened.model, SAMPLE, NOTHING_KNOWN);
    isScreened = true;
    await distil(opened.model, SAMPLE, NOTHING_KNOWN, [], () => Promise.resolve([]));
  } catch (error) {
    const cause = detailOf(error);
    const problem = isScreened
      ? connectionMessages.cannotRead({ model: strong, cause })
      : connectionMessages.cannotScreen({ model: cheap, cause });
    if (!(error instanceof ModelFailure && error.kind === "cap")) return ["failed", problem];
    // A cap of zero is a way to pause learning, and a cap that is used up resets the next day.
    const isPause = dailyCap === 0 || !(error instanceof CapTooLow);
    return [isPause ? "warning" : "failed", withNotices(problem)];
  }
  const answered = cheap === strong ? connectionMessages.oneAnswered : connectionMessages.bothAnswered;
  return [notices.length > 0 ? "warning" : "ok", withNotices(answered({ cheap, strong, baseUrl }))];
}
