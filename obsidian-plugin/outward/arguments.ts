import { UNSEEN } from "../../daemon/core/text/unseen.js";

/** Adds the text with nothing hidden. An invisible character is shown as its code, boxed so that no text can imitate it. */
export function appendExactly(el: HTMLElement, text: string): void {
  for (const [at, part] of text.split(UNSEEN).entries()) {
    if (at % 2 === 0) el.appendText(part);
    else {
      const code = part.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
      el.createSpan({ text: `U+${code}`, cls: "notewell-invisible" });
    }
  }
}

/** A string keeps its own line breaks, so that a comment reads as it will be posted. Anything else is shown as JSON. */
export function drawArguments(parent: HTMLElement, given: Record<string, unknown>): void {
  const list = parent.createEl("dl", "notewell-arguments");
  for (const [name, value] of Object.entries(given)) {
    appendExactly(list.createEl("dt"), name);
    const isText = typeof value === "string";
    const isNested = Object.values(isText ? {} : (value ?? {})).some((each) => typeof each === "object");
    const el = list.createEl("dd", { cls: ["notewell-code-block", isText ? "mod-text" : "mod-json"] });
    appendExactly(el, isText ? value : JSON.stringify(value, null, isNested ? 2 : 0));
  }
}
