import { english, type Message } from "../../../core/i18n.js";

/** The commit holds an entry that is unsafe to check out. `detail` names the entry. */
export class UnsafeCommit extends Error {
  constructor(readonly detail: Message) {
    super(english(detail));
  }
}
