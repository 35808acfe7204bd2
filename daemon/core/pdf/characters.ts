/** The scripts and punctuation that are written without spaces. Korean has spaces, so it is not among them. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\u3001-\\u303f\\uff01-\\uff60";
/** Chinese shares these marks with English. */
const SHARED = "“”‘’—…·";
const SPACE_IN_CHINESE = new RegExp(`([${UNSPACED}]) (?=[${UNSPACED}${SHARED}])|([${SHARED}]) (?=[${UNSPACED}])`, "gu");
const ENDS_UNSPACED = new RegExp(`[${UNSPACED}][${SHARED}]*$`, "u");
const STARTS_UNSPACED = new RegExp(`^[${SHARED}]*[${UNSPACED}]`, "u");

/**
 * A font often draws a character and the radical that looks like it with one glyph, and the PDF then names the radical.
 * Unicode's normal form turns most radicals back into characters, but not these. Each is followed by its character.
 */
const RADICALS =
  "⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻬齐⻮齿⻰龙⻳龟";

/** The characters that a person would type for a line of a PDF. */
export function typedForm(drawn: string): string {
  return drawn
    .replace(/[\u2e80-\u2fd5\ufb00-\ufb06]/g, (character) => {
      const at = RADICALS.indexOf(character);
      return at < 0 ? character.normalize("NFKC") : RADICALS[at + 1]!;
    })
    .replace(/^\s*[\uf0a7\uf0b7\uf06c\uf06e\uf0d8]/, "•")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(SPACE_IN_CHINESE, "$1$2")
    .normalize("NFC")
    .trim();
}

/** A font that does not say which characters it draws gives control codes and private characters instead. */
export const isGarbled = (drawn: string) =>
  2 * (drawn.match(/[\p{Co}\ufffd]|(?!\s)\p{Cc}/gu)?.length ?? 0) > Math.max(2, drawn.replace(/\s/g, "").length);

export const startsUnspaced = (text: string) => STARTS_UNSPACED.test(text);

/** What goes between two lines of one paragraph. */
export function gapBetween(before: string, after: string): string {
  const end = before.slice(-200);
  const isCutAddress = /:\/\/(?:\S*[/_=?&-])?$/.test(end);
  return ENDS_UNSPACED.test(end) || startsUnspaced(after) || isCutAddress || /\S[—–]$/.test(end) ? "" : " ";
}

export const endsSentence = (text: string) => /[.!?:。！？：]["'”’)）」』\]]*$/.test(text.slice(-8));
