import * as z from "zod";
import type { SpendingLedger } from "../../kernel/ports/model.js";
import { byName, type State } from "../../kernel/ports/state.js";

const KEPT_DAYS = 31;
const spending = z.object({ days: byName(z.number()) });

/** For a device with one process. `save` resolves once the state's updates would survive a crash. */
export function stateLedger(state: State, save?: () => Promise<void>): SpendingLedger {
  const file = state.open("spending", spending);
  return {
    async add(day, amount) {
      file.update(({ days }) => {
        days[day] = (days[day] ?? 0) + amount;
        for (const old of Object.keys(days).sort().slice(0, -KEPT_DAYS)) if (old !== day) delete days[old];
      });
      await save?.();
    },
    total: (day) => file.read().days[day] ?? 0,
  };
}
