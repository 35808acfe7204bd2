import * as z from "zod";
import { defineChange } from "../../kernel/writes/change-type.js";
import { importedBooks, planHighlights } from "./import/highlights/plan-highlights.js";
import { imported, planImport } from "./import/plan-import.js";
import { importMessages } from "./messages.js";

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
