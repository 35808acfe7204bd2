import { NotewellError } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";

/** Says why the embedding model cannot be downloaded, converted or run. */
export class EmbeddingError extends NotewellError {
  constructor(detail: DisplayText) {
    super("unavailable", detail);
  }
}
