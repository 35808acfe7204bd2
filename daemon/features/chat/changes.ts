import * as z from "zod";
import { planCapture } from "../../core/capture/capture.js";
import { wordsForName } from "../../core/changes/exposure.js";
import { timeForName } from "../../core/notes/dates.js";
import { fromBase64 } from "../../core/text/base64.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import { chatMessages } from "./messages.js";

/**
 * Saves files, and a thought that shows them under their caption. They get a folder of their own and a name that starts
 * with the time, so that none is taken for a transcript, a skill or an agent's instructions.
 */
export const chatFilesChange = defineChange({
  action: "chat-files",
  input: z.object({
    text: z.string(),
    isForwarded: z.boolean(),
    topic: z.string().optional(),
    files: z.array(z.object({ name: z.string(), extension: z.string().regex(/^[a-z0-9]+$/), base64: z.string() })),
  }),
  plan: async (context, { text, isForwarded, topic, files }) => {
    const { overlay, layout, date } = context;
    const folder = `${layout.folder}/Attachments`;
    const embeds = [];
    for (const { name, extension, base64 } of files) {
      const stem = `${folder}/${timeForName(date)} ${await wordsForName(context, folder, name, "File")}`.trim();
      let path = `${stem}.${extension}`;
      for (let attempt = 2; await overlay.start(path, 1); attempt++) path = `${stem} ${attempt}.${extension}`;
      await overlay.write(path, fromBase64(base64));
      embeds.push(`![[${path}]]`);
    }
    const body = [text, ...embeds].filter(Boolean).join("\n\n");
    const filing = { ...(topic !== undefined && { topic }), mentions: [], newBooks: [] };
    const { message } = await planCapture(context, await context.resolver(), body, filing, undefined, isForwarded);
    return { summary: "Keep a file from a chat", message };
  },
  describe: () => chatMessages.keepingFiles(),
});
