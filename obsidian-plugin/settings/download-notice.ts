import type { Client } from "../client/client.js";
import { meaningMessages } from "../engine/embed/messages.js";
import { notifyUntilSeen } from "../ui/notices.js";
import { wayAction } from "../ui/ways.js";
import { language, t } from "../words/index.js";

/**
 * Says once that the embedding model could not be had, with the way to the mirror and the proxy. The download runs in
 * the background, so the user would otherwise wait for it in vain. Returns a function that stops watching.
 */
export function announceFailedDownload(client: Client): () => void {
  let isTold = false;
  return client.events.on("statusChanged", () => {
    const { daemon, semantic, semanticReason } = client.status ?? {};
    if (isTold || daemon || semantic !== "off" || semanticReason === meaningMessages.turnedOff()[language]) return;
    isTold = true;
    notifyUntilSeen(t.meaning.failed, wayAction("meaning"));
  });
}
