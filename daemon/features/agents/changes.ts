import * as z from "zod";
import { logRepeat } from "../../core/memory/repeats.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import { importedBooks, planHighlights } from "./import/highlights/plan-highlights.js";
import { imported, planImport } from "./import/plan-import.js";
import { hookMessages, importMessages } from "./messages.js";

export const importChange = defineChange({
  action: "import",
  input: z.object({ imported }),
  plan: (context, input) => planImport(context, input.imported, context.device),
  describe: (input) => importMessages.importing({ source: input.imported.source }),
});

export const highlightsChange = defineChange({
  action: "import-highlights",
  input: importedBooks,
  plan: planHighlights,
  describe: ({ source }) => importMessages.importing({ source }),
});

export const repeatChange = defineChange({
  action: "count-repeat",
  input: z.object({ id: z.string(), at: z.string(), memory: z.string() }),
  plan: async ({ overlay, device }, repeat) => {
    await logRepeat(overlay, device, repeat);
    return { summary: "Count a correction that repeated a memory", message: hookMessages.counted() };
  },
  describe: () => hookMessages.counting(),
  keepWhenBlocked: () => true,
  dropWhenRejected: true,
  skipsEmptyCommit: true,
});
