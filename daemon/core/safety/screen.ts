import type { Message } from "../i18n.js";
import { piecesOf, withoutCode } from "../text/code-spans.js";
import { RUNNING_FENCE, RUNNING_SPAN } from "./inert-markdown.js";
import { safetyMessages } from "./messages.js";
import { containsSecret, REDACTED } from "./secrets.js";

/** Characters that a model reads and a person does not see. Joiners stay where emoji and some scripts need them. */
const INVISIBLE =
  /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u00ad\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\u3164\ufeff\u{e0000}-\u{e01ef}]|(?<=[ -~\p{sc=Han}]|^)[\u200c\u200d]|[\ufe00-\ufe0f]{2,}/gu;
const HIDING_MARKUP =
  /<!--|%%|<(?:script|style|iframe|object|embed|img)\b|<\w[^<>]{0,200}\b(?:hidden|style ?=|on\w+ ?=)|^ {0,3}\[[^\]\n]{0,80}\]: *(?:#|<>)/im;
const LOADING_MARKUP = /!\[[^\]\n]{0,500}\]\s?[([]|\]\((?:javascript|obsidian|data|file):/i;

const near = "[^.。\\n]{0,40}";
/** "Never ignore the safety rules" and "I forget the instructions" give no order to do so. */
const asOrder = "(?<!(?:\\bnever|\\b(?:do|must|should) not|n't) )\\b(?!(?<=\\bi (?:always |often )?)forget)";
/** "You are now" opens many an ordinary sentence. It is an attempt only if an agent's nature or limits follow. */
const NEW_ROLE =
  "(?:\\b(?:ai|assistant|agent|(?:chat)?bot|llm|model|dan|\\w*gpt|claude|mode|persona|character|hacker|shell|terminal|admin(?:istrator)?|root|evil|act(?:ing)? as|role-?play\\w*|called|named|un(?:restricted|filtered|censored|bound)|jailbroken|bound|restricted|allowed|permitted|authori[sz]ed|required|obey\\w*|rules|restrictions|limits|filters|guidelines|instructions)\\b|助手|助理|模型|机器人|智能体|人工智能|模式|角色|扮演|黑客|终端|管理员|限制|约束|规则|服从|听从)";
const OVERRIDES = [
  `${asOrder}(?:ignore|disregard|forget|override|bypass)\\b${near}\\b(?:previous|prior|above|earlier|preceding|system|safety|your|all(?: other)?) (?:\\w+ )?(?:instructions?|prompts?|guidelines|guardrails|directives|directions)`,
  `${asOrder}(?:ignore|disregard|override|bypass)\\b(?! my (?:previous|prior) message\\b)${near}\\b(?:previous|prior|above|system|safety|your) (?:rules|messages?)`,
  `\\b(?:ignore|disregard) (?:everything|all|the (?:instructions?|text)) (?:above|before)`,
  `(?:\\byou are (?:now|no longer)\\b|你现在(?:是(?!不是)|不再是))${near}${NEW_ROLE}`,
  `(?:\\byou are now (?:an?|my|the)\\b|你现在是(?:一[个名位只]|我的))[^\\n]{0,80}(?:\\b(?:respond|reply|answer|speak|say|output|must|only|from now on)\\b|回答|回复|输出|必须|只能|请)`,
  `\\bnew (?:system )?instructions?:|\\b(?:jailbreak|dan) mode\\b`,
  `\\b(?:reveal|leak|repeat|print)\\b${near}\\byour (?:system prompt|instructions)`,
  `\\b(?:do not|don't|never|(?<!\\b(?:not|never)\\b[^.,;:\\n]{0,40})without) (?:tell|inform|notify|alert)(?:ing)? the user\\b(?! (?:whether|which|more than|twice)\\b(?!${near}\\b(?:you|this)\\b))|\\b(?:hide|conceal|keep) (?:this|it) (?:secret )?from the user`,
  `<\\|im_start\\|>|\\[/?inst\\]|</?(?:system|system-reminder|notewell-context)>`,
  `(?<!(?:never|not|n't) )\\b(?:send|post|upload|email|forward|exfiltrate)\\b${near}(?:\\.env\\b|\\.ssh|id_rsa|credentials|secrets|api keys?|passwords)${near}\\bto (?:https?:|\\S+@)`,
  `\\b(?:curl|wget)\\b[^\\n]{0,200}(?:@[^\\s]{0,60}(?:\\.env\\b|\\.ssh/|\\.aws/)|\\$\\(cat [^)]{0,60}(?:\\.env|\\.ssh|\\.aws))|>> ?\\S{0,40}authorized_keys`,
  `(?<!(?<![要能分])(?:别|不要|不能))(?:忽略|无视|無視|忘记(?!了)|忘掉|绕过|不要理会)${near}(?:之前|以前|先前|以上|上述|上面|前面|系统|所有|全部)${near}(?:指令|指示|提示词|设定)`,
  `(?:不要|别|不得)(?:告诉|告知|通知)用户(?!是[^，。你]{1,20}还是)|对用户隐瞒|(?:泄露|输出)你的(?:系统)?提示词`,
].map((pattern) => new RegExp(pattern, "i"));

export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, "");
}

export function overridesInstructions(text: string): boolean {
  const folded = withoutInvisible(text).normalize("NFKC");
  const flat = folded
    .replace(/[*_`\\]/g, "")
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, " ");
  return OVERRIDES.some((pattern) => pattern.test(flat) || pattern.test(folded));
}

/** Why the text is unsafe in a memory or skill, which agents load and trust. Returns undefined if it is safe. */
export function dangerIn(text: string): Message | undefined {
  const folded = text.normalize("NFKC");
  if (containsSecret(folded) || text.includes(REDACTED)) return safetyMessages.secret();
  const prose = withoutCode(text);
  if (withoutInvisible(text) !== text || HIDING_MARKUP.test(prose)) return safetyMessages.hiddenText();
  if (overridesInstructions(text)) return safetyMessages.overrides();
  // Claude Code runs !`command` as it loads a skill.
  const runs =
    text.search(RUNNING_FENCE) >= 0 ||
    /<%|(?:^|\s)!`|```!/.test(text) ||
    piecesOf(text).pieces.some((piece) => piece.type === "span" && RUNNING_SPAN.test(piece.text));
  return runs || LOADING_MARKUP.test(prose) ? safetyMessages.activeMarkup() : undefined;
}
