/*! The Chinese character tables come from OpenCC (https://github.com/BYVoid/OpenCC), under the Apache License 2.0. */
import hongKongForms from "opencc-js/dict/HKVariantsRev";
import traditionalForms from "opencc-js/dict/TSCharacters";
import taiwanForms from "opencc-js/dict/TWVariantsRev";

/** OpenCC converts these only within certain words, or not at all, though they mostly stand for the second character. */
const OTHER_FORMS = "妳 你|牠 它|瞭 了|藉 借";
/** Taiwan writes 么 for 幺, but in simplified text it is the 么 of 什么, which must stay a stop word. */
const KEPT = "么";
const FIRST_HAN = 0x3400;

let table: Map<number, string> | undefined;
/** Marks the first code unit of each character in the table. Most characters are not, and this tells so quickly. */
const mayChange = new Uint8Array(0x10000);

const pairsIn = (list: string) => list.split("|").map((pair) => pair.split(" ") as [string, string]);

function buildTable(): Map<number, string> {
  const forms = new Map(pairsIn(`${traditionalForms}|${OTHER_FORMS}`));
  // A regional form leads to the standard traditional one, and from there to the simplified one.
  for (const [regional, standard] of pairsIn(`${taiwanForms}|${hongKongForms}`)) {
    if (!forms.has(regional) && regional !== KEPT) forms.set(regional, forms.get(standard) ?? standard);
  }
  for (const from of forms.keys()) mayChange[from.charCodeAt(0)] = 1;
  // A few simplified characters are also the traditional form of another, so the table is followed twice.
  return new Map([...forms].map(([from, to]) => [from.codePointAt(0)!, forms.get(to) ?? to]));
}

/**
 * Replaces each traditional character with its simplified form. The result is for comparing, not for reading.
 *
 * This direction needs no context: 發 and 髮 both become 发, while the way back depends on the word. Japanese kanji change
 * in the same way in notes and in queries, so they still find each other. Japan's own short forms are left alone,
 * because some of them are other characters in Chinese, as 欠 is not 缺.
 */
export function simplified(text: string): string {
  let result = "";
  let copied = 0;
  for (let at = 0; at < text.length; at++) {
    if (text.charCodeAt(at) < FIRST_HAN) continue;
    table ??= buildTable();
    if (!mayChange[text.charCodeAt(at)]) continue;
    const code = text.codePointAt(at)!;
    const form = table.get(code);
    if (form === undefined) continue;
    result += text.slice(copied, at) + form;
    copied = at + (code > 0xffff ? 2 : 1);
  }
  return result + text.slice(copied);
}

/** The simplified text, if each character stays in its place, so that a match in it can be cut from the text itself. */
export function simplifiedInPlace(text: string): string {
  const result = simplified(text);
  return result.length === text.length ? result : text;
}
