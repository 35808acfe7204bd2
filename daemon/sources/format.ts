import type { Collector } from "./collector.js";
import type { Fields } from "./fields.js";

/** One product's way of recording conversations as JSON. */
export interface Format {
  recognises(record: Fields): boolean;
  /** Gives `false` for a record of this format that is too damaged to read. */
  read(record: Fields, collector: Collector): void | false;
}
