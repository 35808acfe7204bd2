import { template } from "bundled-files";
import type { ReadTemplate } from "../../daemon/features/vault/index.js";

export const readTemplate: ReadTemplate = () =>
  new Map(Object.entries(template).map(([path, text]) => [path, new TextEncoder().encode(text)]));
