import { join } from "node:path";
import { NotewellError } from "../../core/errors.js";
import type { Message } from "../../core/i18n.js";
import { shortHash } from "../../core/text/hash.js";
import { Budget } from "../../kernel/model/budget.js";
import { budgetedModel } from "../../kernel/model/budgeted-model.js";
import { type Connection, withoutKey } from "../../kernel/model/connection.js";
import type { Price } from "../../kernel/model/prices.js";
import type { ModelProvider } from "../../kernel/ports/model.js";
import type { ModelConnection, Models } from "../../kernel/ports/models.js";
import type { Device } from "../disk/device.js";
import { saveConnection, savedConnection } from "./connect.js";
import { fileLedger } from "./ledger.js";
import { llmMessages } from "./messages.js";
import { unknownPriceNotices, withLocalModels, withPrice } from "./price-setup.js";
import { withWindows } from "./server-lists.js";

/** The connection and the spending that are saved in the device's home. */
export class DeviceModels implements Models {
  readonly budget: Budget;

  constructor(
    private readonly device: Device,
    private readonly now = () => new Date(),
  ) {
    this.budget = new Budget(fileLedger(join(device.home, "spending")), now);
  }

  connection(): ModelConnection | undefined {
    const saved = savedConnection(this.device);
    return saved && describe(saved);
  }

  async open(stopping?: AbortSignal) {
    const saved = savedConnection(this.device);
    if (!saved) return undefined;
    const provider = await this.providerFor(saved);
    return { connection: describe(saved), model: budgetedModel(provider, saved, this.budget, stopping) };
  }

  spentToday(): number {
    return this.budget.spentToday();
  }

  setPrice(model: string, price: Price): Promise<void> {
    const saved = savedConnection(this.device);
    if (!saved || ![saved.cheap, saved.strong].includes(model)) {
      return Promise.reject(new NotewellError("not-found", llmMessages.notConnected({ model })));
    }
    saveConnection(this.device, withPrice(saved, model, price));
    return Promise.resolve();
  }

  async recheckLocalModels() {
    const saved = savedConnection(this.device);
    const priced = saved && (await withLocalModels(saved, this.device.env));
    if (!priced) return "unreachable";
    const checked = await withWindows(priced, this.device.env);
    // If the user connected or disconnected while the server was answering, their change wins.
    const [before, after, current] = [saved, checked, savedConnection(this.device)].map((each) => JSON.stringify(each));
    if (after !== before && current === before) saveConnection(this.device, checked);
    return "checked";
  }

  unknownPriceNotices(): Message[] {
    const saved = savedConnection(this.device);
    return saved ? unknownPriceNotices(saved) : [];
  }

  /** An SDK is loaded only now, because most commands never need one. */
  private async providerFor(saved: Connection): Promise<ModelProvider> {
    const { env } = this.device;
    if (saved.api === "anthropic") {
      const { AnthropicProvider } = await import("./anthropic/provider.js");
      return new AnthropicProvider(saved, env, this.now);
    }
    const { OpenAiProvider } = await import("./openai/provider.js");
    return new OpenAiProvider(saved, env, this.now, (model, tokens) => {
      // The user may have disconnected, or connected another server, during the call.
      const current = savedConnection(this.device);
      if (current?.baseUrl !== saved.baseUrl) return;
      saveConnection(this.device, { ...current, windows: { ...current.windows, [model]: tokens } });
    });
  }
}

const describe = (saved: Connection) => ({ ...withoutKey(saved), fingerprint: shortHash(JSON.stringify(saved)) });
