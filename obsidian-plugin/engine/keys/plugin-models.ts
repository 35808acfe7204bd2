import { NotewellError } from "../../../daemon/core/errors.js";
import type { Message } from "../../../daemon/core/i18n.js";
import type { Price } from "../../../daemon/kernel/model/prices.js";
import type { Model } from "../../../daemon/kernel/ports/model.js";
import { SavedModels } from "../../../daemon/portable/llm/saved-models.js";
import { settingsMessages } from "./messages.js";

const WORDINGS: Record<string, (params: never) => Message> = {
  ...settingsMessages,
  keyRefusedAt: settingsMessages.keyRefused,
};

export function inPluginWords(message: Message): Message {
  const name = /^(?:llm|model)\.(\w+)$/.exec(message.id)?.[1];
  return WORDINGS[name ?? ""]?.(message.params as never) ?? message;
}

/** The error is changed in place, because callers tell failures apart by their class. */
export function rethrowInPluginWords(error: unknown): never {
  if (error instanceof NotewellError && typeof error.detail !== "string") {
    const detail = inPluginWords(error.detail);
    Object.assign(error, { detail, message: detail.en });
  }
  throw error;
}

/** Its errors and notices send the user to the settings, and never to a terminal. */
export class PluginModels extends SavedModels {
  override async open(stopping?: AbortSignal) {
    const opened = await super.open(stopping);
    if (!opened) return undefined;
    const model: Model = { ask: (request) => opened.model.ask(request).catch(rethrowInPluginWords) };
    return { ...opened, model };
  }

  override setPrice(model: string, price: Price): Promise<void> {
    return super.setPrice(model, price).catch(rethrowInPluginWords);
  }

  override unknownPriceNotices(): Message[] {
    return super.unknownPriceNotices().map(inPluginWords);
  }
}
