import { excerpt } from "../text/script.js";

export const REDACTED = "[redacted]";

/**
 * Keys with a recognisable prefix or format. Every repeat is bounded, so that no text makes a search slow. Required
 * context before a key is a captured group, which is kept. Lookbehind is avoided because the plugin uses this file, and
 * older iPhones cannot load it.
 */
const ISSUED = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^]{0,20000}?-----END [A-Z ]{0,40}-----|(?:(?:\s|\\n){1,4}[A-Za-z0-9+/=]{16,4000}){1,400})/g,
  /(^|[^\w-])(?:sk|rk)[-_](?:ant|proj|live|test|or|svcacct|admin)[-_][\w-]{12,400}/g,
  /(^|[^\w-])sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,400}/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|whsec_|dop_v1_|shp(?:at|ss)_|pypi-AgE|gsk_|xai-|pplx-|tvly-|lin_api_|ntn_|GOCSPX-)[\w-]{20,400}/g,
  /\b(?:npm|hf|r8)_[A-Za-z0-9]{30,100}/g,
  /\b(?:xox[abeprs]|xapp)-[\w-]{10,200}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\b(?:LTAI|AKID)[A-Za-z0-9]{12,40}\b/g,
  /\bAIza[\w-]{30,60}|\bya29\.[\w.-]{20,2000}|\bSG\.[\w-]{16,40}\.[\w-]{16,80}/g,
  /(^|[^\w-])eyJ[\w-]{8,4000}\.[\w-]{8,8000}\.[\w-]{8,2000}/g,
  /(^|\D)\d{8,10}:AA[\w-]{30,40}/g,
  /(hooks\.slack\.com\/services\/|\/open-apis\/bot\/v2\/hook\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{16,200}/g,
];

/** Secrets that can be recognised only by their context. The first group is the context, and is kept. */
const PLACED = [
  /(:\/\/[^\s/:@]{0,100}:)([^\s/]{1,200})(?=@[\w[])/g,
  /(\b(?:Bearer|Authorization["']?: ?["']?(?:Basic|Token)) {1,3})((?=[\w.~+/=-]{0,60}[\d=])[\w.~+/=-]{12,4000})/gi,
  /(\bcurl [^\n]{0,300}?(?:-u|--user) ["']?[\w.@-]{1,80}:)([^\s"']{3,200})/g,
  /(\bsshpass -p ?["']?)([^\s"']{3,200})/g,
  /(\b(?:Set-)?Cookie: ?[\w.-]{1,60}=)([\w%.+/=-]{12,4000}(?:; ?[\w.-]{1,60}=[\w%.+/=-]{1,4000}){0,50})/gi,
  /(\bmysql(?:dump)? (?:[^\n]{0,199}? )??-p)([^\s]{4,200})/g,
];

const PASSWORD = "pass(?:word|wd|phrase)|(?:\\b|[_\\d])(?:pwd|pass(?= ?[:=]))|密[码碼]|口令";
const KEY =
  "secret(?:[_ -]?key(?:_base)?)?|token|(?:api|access|private|account|encryption|signing|master|app) ?key|[_?&-]key|session_?id|密钥|秘钥|令牌";
/** What stands between a name and its value: a sign, a table's bar, "is", or just a space. */
const BINDING =
  " {0,3}(?:=>|:=|[:=：|]|是|为|改成|改为)(?:\\*{0,2}\\n)?| (?:(?:for|of|to|on) (?:[\\w.-]{1,30} ){1,4})?(?:is|was):?(?: now)?(?= )| (?=[!-~]{0,20}\\d)";
const ASSIGNED = new RegExp(
  `((?:(${PASSWORD})|${KEY})\\\\?["'*]{0,2}(${BINDING})\\*{0,2} {0,8})` +
    `(?:(\\\\?["'\`“])([^\\n"'\`”\\\\]{4,400})(?=\\\\?["'\`”])|([!#-&(-[\\]-_a-~]{6,400}))`,
  "gi",
);
const PLACEHOLDER =
  /^(?:\$\{.*|\$\(.*|\$[A-Z_\d]+|\$[a-zA-Z_]+|<.*|\{.*|%\w+%|\[redacted.*|[*x.]+|your[\w-]*|[A-Z]+(?:_[A-Z]+)+)$/;
const CODE = /^[a-zA-Z_][a-zA-Z_]+\d?(?:\.[a-zA-Z_]\w*)*(?:[([](?:.*[)\]].*|[a-zA-Z_.,]*)|\.[a-zA-Z_]\w*|<.*)$/;
const PLACE = /^(?:https?:|~?\/[\w.-]+\/[a-z._/-]+\d?$|~\/|\.\.?\/)/;
/** What ends a sentence, a call or an address's parameter, and is not part of the value. */
const TRAILING = /&(?:&|[\w-]+=).*|[.:?,;)\]}]+$/;

interface Assignment {
  lead: string;
  binding: string;
  isPassword: boolean;
  isQuoted: boolean;
}

/** `token: string` and `password = request.password` are code, and "the secret is patience" is prose. */
function looksSecret(value: string, { lead, binding, isPassword, isQuoted }: Assignment): boolean {
  if (PLACEHOLDER.test(value) || PLACE.test(value)) return false;
  const isRandom = /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value);
  const isKeyLike = isRandom && value.length >= 8 && !/^[a-z]+\d{0,3}(?:[-_][a-z]+\d{0,3})+$/.test(value);
  // Many things are called a key, and a space or a new line is a weak sign of assignment, so these cases need stronger
  // evidence.
  if (/^(?:[_?&-]key|session)/i.test(lead)) return isKeyLike && value.length >= 16;
  if (/^ $|\n|\|/.test(binding)) return isKeyLike && (isPassword || value.length >= 12);
  const isSetting = /^\d?[A-Z_]+=$/.test(lead) && !/^(?:true|false|\d{1,5})$/i.test(value);
  if (!isPassword) return isSetting || isKeyLike;
  const isSpaced = /\s/.test(value) && !/phrase/i.test(lead);
  return isSetting || isRandom || (isQuoted && !isSpaced) || /^\d+$|[!@#$%^&*]./.test(value);
}

/** Replaces anything that looks like a key, token or password. It cannot detect a secret made of ordinary words. */
export const redact = (text: string) => redactWhere(redactEscaped(text), looksSecret);

/** The marks that get a backslash when plain text, such as a highlight, is written as Markdown. */
const ESCAPE = /\\([*_#$~|^%=&<>[\]])/g;

/** A backslash inside a secret would hide all of it, or its end. The words around the secret keep their backslashes. */
function redactEscaped(text: string): string {
  const escapes = [...text.matchAll(ESCAPE)].map(({ index }, before) => index - before);
  if (escapes.length === 0) return text;
  const plain = text.replace(ESCAPE, "$1");
  const redacted = redactWhere(plain, looksSecret);
  if (redacted === plain) return text;

  let [end, passed] = [0, 0];
  const inText = (offset: number) => {
    while (passed < escapes.length && escapes[passed]! < offset) passed++;
    return offset + passed;
  };
  const kept = redacted.split(REDACTED).map((part, at, parts) => {
    const start = at === parts.length - 1 ? plain.length - part.length : plain.indexOf(part, end);
    if (start < end) return part;
    end = start + part.length;
    return text.slice(inText(start), inText(end));
  });
  return kept.join(REDACTED);
}

export const redactedExcerpt = (text: string, max: number) => excerpt(redact(text), max);

type Judge = typeof looksSecret;

function redactWhere(text: string, isSecret: Judge): string {
  let result = text;
  for (const pattern of ISSUED) {
    result = result.replace(pattern, (_, lead: unknown) => (typeof lead === "string" ? lead : "") + REDACTED);
  }
  for (const pattern of PLACED) {
    result = result.replace(pattern, (whole, lead: string, value: string) =>
      PLACEHOLDER.test(value) ? whole : lead + REDACTED,
    );
  }
  return redactAssigned(result, isSecret);
}

function redactAssigned(text: string, isSecret: Judge): string {
  return text.replace(
    ASSIGNED,
    (
      whole,
      lead: string,
      password: string | undefined,
      binding: string,
      quote?: string,
      quoted?: string,
      bare?: string,
    ) => {
      const [opening, unquoted] = [quote ?? "", bare ?? ""];
      const value = quoted ?? unquoted.replace(TRAILING, "");
      const isCode = quoted === undefined && CODE.test(unquoted.replace(/[.,;]$/, "").replace(/^([^(]*)\)$/, "$1"));
      const assignment = { lead, binding, isPassword: password !== undefined, isQuoted: quoted !== undefined };
      if (isCode || value.length < 4 || !isSecret(value, assignment)) {
        return lead + redactAssigned(whole.slice(lead.length), isSecret);
      }
      return lead + opening + REDACTED + redactAssigned(unquoted.slice(value.length), isSecret);
    },
  );
}

export function containsSecret(text: string): boolean {
  return redact(text) !== text;
}

/**
 * A stricter test than `looksSecret`. A boarding pass or a design token is redacted to be safe, but must not be
 * refused.
 */
function isSurelySecret(value: string, assignment: Assignment): boolean {
  if (!looksSecret(value, assignment) || /password/i.test(value)) return false;
  if (/pass(?:word|wd|phrase)|pwd|_pass|密[码碼]|口令/i.test(assignment.lead)) return true;
  // Real keys have a long run of mixed letters and digits, or are UUIDs.
  const isRandom = (run: string) => run.length >= 12 && (run.match(/\d+/g)?.length ?? 0) >= 2 && /[a-z]/i.test(run);
  return value.split(/[^a-z\d]/i).some(isRandom) || /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
}

/** Stricter than `containsSecret`. Use it where a false alarm would keep the user from saving their words. */
export const surelyContainsSecret = (text: string) => redactWhere(text, isSurelySecret) !== text;

/** Redacts without changing line numbers, for a note that is cited by line. */
export function redactKeepingLines(text: string): string {
  return redact(text.replace(ISSUED[0]!, (key) => REDACTED + key.replace(/[^\n]/g, "")));
}
