import * as z from "zod";
import { withoutInvisible } from "../../../core/safety/screen.js";
import { fieldOf, itemsOf, jsonIn, listOf, numbersOf, textsOf, withoutThinking } from "../model/loose-json.js";
import { sentencesOf } from "../model/sentences.js";

/** The evidence comes first, so that the model finds its quote before it words the sentence. */
const claim = z.object({ evidence: z.array(z.object({ passage: z.number(), quote: z.string() })), text: z.string() });
export const modelAnswer = z.object({ sentences: z.array(claim) });

/** One sentence of the model's, with the passages that it names. A quote is empty if the model gave none. */
export type Claim = z.infer<typeof claim>;

const CITING = ["evidence", "citations", "sources", "passages", "cites", "citation", "source", "passage"];
/** A number in brackets cites a passage, unless it follows a name in mid-sentence, as in `items[0] is`. */
const MARKER = /\s*(?:(?<![a-z_])|(?=\[\d+\](?:[.。[]|\s*$)))[[【]\^?(\d+(?:\s*[,，、]\s*\d+)*)[\]】]/gi;
const BARE_YES_OR_NO = /^(?:yes|no|是的?|不是?|对|没有)[.!。！]?$/i;

/**
 * Reads the JSON that was asked for, and what models give in its place: other names for its fields, or prose with
 * markers. It returns undefined for broken JSON and for an empty reply, so that the model is asked again.
 */
export function readAnswer(reply: string): z.infer<typeof modelAnswer> | undefined {
  const json = jsonIn(reply);
  const prose = withoutThinking(reply);
  if (json === undefined) {
    return prose === "" || /^[{`]|\{\s*"/.test(prose) ? undefined : { sentences: claimsIn(prose, []) };
  }
  const whole = fieldOf(json, "sentences") === undefined ? fieldOf(json, "answer", "text") : undefined;
  const items = typeof whole === "string" ? [json] : itemsOf(json, "sentences", "answer", "claims");
  if (!items) return undefined;
  const sentences = items.flatMap((item) => {
    const text = textsOf(fieldOf(item, "text", "sentence", "claim", "answer") ?? item).join(" ");
    return claimsIn(text, evidenceOf(item));
  });
  return { sentences };
}

function evidenceOf(item: unknown): Claim["evidence"] {
  const quotesIn = (holder: unknown) => textsOf(fieldOf(holder, "quote", "quotes"));
  return listOf(fieldOf(item, ...CITING, "number")).flatMap((cited) => {
    const passages = numbersOf(fieldOf(cited, "passage", "number", "source", "id", "index") ?? cited);
    const quotes = [...quotesIn(cited), ...quotesIn(item)];
    return passages.flatMap((passage) => (quotes.length > 0 ? quotes : [""]).map((quote) => ({ passage, quote })));
  });
}

/** A model may put several sentences in one item. Each is checked alone, so that none hides behind another. */
function claimsIn(text: string, evidence: Claim["evidence"]): Claim[] {
  return sentencesOf(withoutInvisible(text)).flatMap((sentence) => {
    const marked = [...sentence.matchAll(MARKER)].flatMap(([, numbers]) => numbersOf(numbers));
    const plain = sentence
      .replace(MARKER, "")
      // What is left in brackets must not pass for a marker.
      .replace(/\[(\d+)\]/g, "［$1］")
      .replace(/^\s*(?:[-*•]|#+)\s+|\*\*/g, "")
      .replace(/\s+/g, " ")
      .trim();
    if (!/[\p{L}\p{N}]/u.test(plain) || BARE_YES_OR_NO.test(plain)) return [];
    return {
      text: plain,
      evidence: evidence.length > 0 ? evidence : marked.map((passage) => ({ passage, quote: "" })),
    };
  });
}
