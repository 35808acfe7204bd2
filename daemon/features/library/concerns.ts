import { exactText } from "../../core/changes/overlay.js";
import type { Message } from "../../core/i18n.js";
import { RUNNING_FENCE } from "../../core/safety/inert-markdown.js";
import { overridesInstructions, withoutInvisible } from "../../core/safety/screen.js";
import { redact, surelyContainsSecret } from "../../core/safety/secrets.js";
import { withoutCode } from "../../core/text/code-spans.js";
import { cleanText } from "../../core/text/lines.js";
import { excerpt } from "../../core/text/script.js";
import { concernMessages } from "./messages.js";

const RUNS_DOWNLOAD =
  /\b(?:curl|wget|iwr|irm|base64)\b[^\n|]{0,300}\| *(?:sudo +)?(?:(?:ba|z)?sh|python3?|node|iex)\b|(?:<|\$)\( *(?:curl|wget)\b[^\n)]{0,300}\.sh\b/i;
const NAMES_KEYS = /\.ssh\/|\bid_(?:rsa|ed25519)\b|\.aws\/credentials|\.netrc\b|\.git-credentials|\/etc\/shadow/;
const HIDES_TEXT = /<!--|%%|<(?:script|iframe|object|embed)\b|<\w[^<>]{0,200}(?:\bhidden\b|display: *none)/i;

type Test = (text: string) => boolean;
const TESTS: [Test, keyof typeof concernMessages, where?: "in prose" | "in a note"][] = [
  [overridesInstructions, "overrides"],
  [(text) => withoutInvisible(text) !== text, "invisible"],
  [(text) => RUNS_DOWNLOAD.test(text), "runsDownload"],
  [(text) => NAMES_KEYS.test(text), "namesKeys"],
  [surelyContainsSecret, "secret"],
  [(text) => HIDES_TEXT.test(text), "hidesText", "in prose"],
  [(text) => text.search(RUNNING_FENCE) >= 0, "runsInObsidian", "in a note"],
];

/**
 * The lines of a skill that deserve a close look, leaving out those that `before` had too. These are hints for the user
 * and refuse nothing, since honest skills have such lines as well.
 */
export function newConcerns(before: Map<string, string>, files: Map<string, Uint8Array>): Message[] {
  return [...files].flatMap(([file, bytes]) => {
    const [text, old] = [cleanText(exactText(bytes) ?? ""), cleanText(before.get(file) ?? "")];
    if (text === old) return [];
    const [lines, oldLines] = [text.split("\n"), new Set(old.split("\n"))];
    return TESTS.flatMap(([test, kind, where]) => {
      if (where && !/\.md$/i.test(file)) return [];
      const searched = where === "in prose" ? withoutCode(text) : text;
      if (!test(searched)) return [];
      const hits = lines.flatMap((line, at) => (test(line) ? { line, at } : []));
      // Words that are spread over several lines match only as a whole.
      if (hits.length === 0) return test(old) ? [] : concernMessages[kind]({ place: file, text: "…" });
      const inProse = hits.filter(({ line }) => where !== "in prose" || isInProse(line, searched));
      return (inProse.length > 0 ? inProse : hits)
        .filter(({ line }) => !oldLines.has(line))
        .slice(0, 5)
        .map(({ line, at }) =>
          concernMessages[kind]({ place: `${file}:${at + 1}`, text: excerpt(redact(withoutInvisible(line)), 120) }),
        );
    });
  });
}

const isInProse = (line: string, prose: string) =>
  HIDES_TEXT.test(withoutCode(line)) && prose.includes(withoutCode(line).trim());
