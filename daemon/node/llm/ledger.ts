import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SpendingLedger } from "../../kernel/ports/model.js";
import type { Device } from "../disk/device.js";

/** Keeps one file a day, with one amount a line. Files are only appended to, so processes need no lock. */
export function deviceLedger({ home }: Device): SpendingLedger {
  const folder = join(home, "spending");
  const fileOf = (day: string) => join(folder, `${day}.txt`);
  return {
    add(day, amount, model) {
      mkdirSync(folder, { recursive: true });
      // The first line break ends a line that a power cut tore, which would otherwise swallow this amount.
      appendFileSync(fileOf(day), `\n${amount.toFixed(9)} ${model}\n`, { flush: true });
      return Promise.resolve();
    },
    total(day) {
      const lines = existsSync(fileOf(day)) ? readFileSync(fileOf(day), "utf8").split("\n") : [];
      return lines.reduce((sum, line) => sum + (Number.parseFloat(line) || 0), 0);
    },
  };
}
