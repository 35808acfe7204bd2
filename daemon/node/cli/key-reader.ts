import { emitKeypressEvents, type Key } from "node:readline";

/**
 * Reads single keys from a terminal. A key that is pressed while no question is open is dropped, so that it cannot
 * answer one that the user has not seen.
 */
export class KeyReader {
  isClosed = false;
  private question: { keys: string[]; answer: (key: string | undefined) => void } | undefined;

  constructor() {
    emitKeypressEvents(process.stdin);
    process.stdin.setRawMode(true).on("keypress", this.pressed).on("end", this.close).resume();
  }

  /** Waits for one of the keys. It returns nothing after Escape, Ctrl+C or Ctrl+D, which close the reader. */
  next(keys: string[]): Promise<string | undefined> {
    return new Promise((answer) => (this.isClosed ? answer(undefined) : (this.question = { keys, answer })));
  }

  readonly close = (): void => {
    if (this.isClosed) return;
    this.isClosed = true;
    process.stdin.off("keypress", this.pressed).off("end", this.close).setRawMode(false).pause();
    this.question?.answer(undefined);
  };

  private readonly pressed = (text: string | undefined, { name, ctrl }: Key): void => {
    if (name === "escape" || (ctrl && (name === "c" || name === "d"))) return this.close();
    // A Chinese input method may send a full-width letter.
    const key = text?.normalize("NFKC").toLowerCase() ?? "";
    if (!this.question?.keys.includes(key)) return;
    this.question.answer(key);
    this.question = undefined;
  };
}
