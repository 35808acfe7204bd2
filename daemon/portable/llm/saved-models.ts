import { NotewellError } from "../../core/errors.js";
import type { Message } from "../../core/i18n.js";
import { shortHash } from "../../core/text/hash.js";
import { Budget } from "../../kernel/model/budget.js";
import { budgetedModel } from "../../kernel/model/budgeted-model.js";
import { type Connection, withoutKey } from "../../kernel/model/connection.js";
import type { Price } from "../../kernel/model/prices.js";
import type { ModelProvider, SpendingLedger } from "../../kernel/ports/model.js";
import type { ModelConnection, Models } from "../../kernel/ports/models.js";
import type { ModelHost } from "./host.js";
import { llmMessages } from "./messages.js";
import { unknownPriceNotices, withLocalModels, withPrice } from "./price-setup.js";
import { withWindows } from "./server-lists.js";

/** The connection and the spending that are saved on this device. */
export class SavedModels implements Models {
  readonly budget: Budget;

  constructor(
    private readonly host: ModelHost,
    ledger: SpendingLedger,
    private readonly now = () => new Date(),
  ) {
    this.budget = new Budget(ledger, now);
  }

  connection(): ModelConnection | undefined {
    const saved = this.host.store.read();
    return saved && describe(saved);
  }

  async open(stopping?: AbortSignal) {
    const saved = this.host.store.read();
    if (!saved) return undefined;
    const provider = await this.providerFor(saved);
    return { connection: describe(saved), model: budgetedModel(provider, saved, this.budget, stopping) };
  }

  spentToday(): number {
    return this.budget.spentToday();
  }

  async setPrice(model: string, price: Price): Promise<void> {
    const saved = this.host.store.read();
    if (!saved || ![saved.cheap, saved.strong].includes(model)) {
      throw new NotewellError("not-found", llmMessages.notConnected({ model }));
    }
    await this.host.store.save(withPrice(saved, model, price));
  }

  async recheckLocalModels() {
    const saved = this.host.store.read();
    const priced = saved && (await withLocalModels(saved, this.host.network));
    if (!priced) return "unreachable";
    const checked = await withWindows(priced, this.host.network);
    // If the user connected or disconnected while the server was answering, their change wins.
    const [before, after, current] = [saved, checked, this.host.store.read()].map((each) => JSON.stringify(each));
    if (after !== before && current === before) await this.host.store.save(checked);
    return "checked";
  }

  unknownPriceNotices(): Message[] {
    const saved = this.host.store.read();
    return saved ? unknownPriceNotices(saved) : [];
  }

  /** An SDK is loaded only now, because most commands never need one. */
  private async providerFor(saved: Connection): Promise<ModelProvider> {
    const { network } = this.host;
    if (saved.api === "anthropic") {
      const { AnthropicProvider } = await import("./anthropic/provider.js");
      return new AnthropicProvider(saved, network, this.now);
    }
    const { OpenAiProvider } = await import("./openai/provider.js");
    return new OpenAiProvider(saved, network, this.now, (model, tokens) => {
      // The user may have disconnected, or connected another server, during the call.
      const current = this.host.store.read();
      if (current?.baseUrl !== saved.baseUrl) return;
      const saving = this.host.store.save({ ...current, windows: { ...current.windows, [model]: tokens } });
      // A window that could not be saved is shown again by a later call.
      void saving?.catch(() => undefined);
    });
  }
}

const describe = (saved: Connection) => ({ ...withoutKey(saved), fingerprint: shortHash(JSON.stringify(saved)) });
