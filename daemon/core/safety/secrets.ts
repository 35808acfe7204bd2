export const REDACTED = "[redacted]";

/** Keys that their issuers made recognisable. Every repeat is bounded, so that no text makes a search slow. */
const ISSUED = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^]{0,20000}?-----END [A-Z ]{0,40}-----|(?:(?:\s|\\n){1,4}[A-Za-z0-9+/=]{16,4000}){1,400})/g,
  /(?<![\w-])(?:sk|rk)[-_](?:ant|proj|live|test|or|svcacct|admin)[-_][\w-]{12,400}/g,
  /(?<![\w-])sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,400}/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|whsec_|dop_v1_|shp(?:at|ss)_|pypi-AgE|gsk_|xai-|pplx-|tvly-|lin_api_|ntn_|GOCSPX-)[\w-]{20,400}/g,
  /\b(?:npm|hf|r8)_[A-Za-z0-9]{30,100}/g,
  /\b(?:xox[abeprs]|xapp)-[\w-]{10,200}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\b(?:LTAI|AKID)[A-Za-z0-9]{12,40}\b/g,
  /\bAIza[\w-]{30,60}|\bya29\.[\w.-]{20,2000}|\bSG\.[\w-]{16,40}\.[\w-]{16,80}/g,
  /(?<![\w-])eyJ[\w-]{8,4000}\.[\w-]{8,8000}\.[\w-]{8,2000}/g,
  /(?<!\d)\d{8,10}:AA[\w-]{30,40}/g,
  /(?<=hooks\.slack\.com\/services\/|\/open-apis\/bot\/v2\/hook\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{16,200}/g,
];

/** Secrets that only their place gives away. The first group is kept. */
const PLACED = [
  /(:\/\/[^\s/:@]{0,100}:)([^\s/]{1,200})(?=@[\w[])/g,
  /(\b(?:Bearer|Authorization["']?: ?["']?(?:Basic|Token)) {1,3})((?=[\w.~+/=-]{0,60}[\d=])[\w.~+/=-]{12,4000})/gi,
  /(\bcurl [^\n]{0,300}?(?:-u|--user) ["']?[\w.@-]{1,80}:)([^\s"']{3,200})/g,
  /(\bmysql(?:dump)? [^\n]{0,200}?(?<= )-p)([^\s]{4,200})/g,
];

const NAME =
  "pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass)|secret(?:[_ -]?key(?:_base)?)?|token|(?:api|access|private|account|encryption|signing|master|app)[_ -]?key|密码|密碼|密钥|秘钥|口令|令牌";
const ASSIGNED = new RegExp(
  `((?:${NAME})\\\\?["'*]{0,2}(?: {0,3}(?:=>|:=|[:=：]|是|为|改成|改为)| (?:(?:for|of|to|on) (?:[\\w.-]{1,30} ){1,4})?(?:is|was):?(?: now)?(?= )|(?<=--[\\w-]{1,30})(?= )| (?=[!-~]{0,20}\\d))\\*{0,2} {0,3})` +
    `(?:(\\\\?["'\`“])([^\\n"'\`”\\\\]{4,400})(?=\\\\?["'\`”])|([!#-&*-+\\--:=?-Z^_a-z|~]{6,400})(?![(\\[]))`,
  "gi",
);
const PLACEHOLDER = /^[$<{%[*.]|^(?:x+|your[\w-]*|process\.env.*|os\.environ.*)$|^[A-Z]+(?:_[A-Z]+)+$/;
const IS_PASSWORD = /pass|pwd|密[码碼]|口令/i;

/** `token: string` and `password = request.password` are code, and "the secret is patience" is prose. */
function looksSecret(lead: string, value: string, isQuoted: boolean): boolean {
  if (PLACEHOLDER.test(value) || /^(?:https?:|\/|~\/)/.test(value)) return false;
  const isRandom = /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value) && !/^[a-z]+(?:\.\w+)+$/i.test(value);
  // With a bare space between, as in "token sha256sum", it takes more to convince.
  if (/^(?:[a-z_ -]+)$/i.test(lead) && !/ (?:is|was) /.test(lead)) {
    return isRandom && value.length >= (IS_PASSWORD.test(lead) ? 8 : 12);
  }
  const isSetting = /^[A-Z_]+=$/.test(lead) && !/^(?:true|false|\d{1,7})$/i.test(value);
  if (!IS_PASSWORD.test(lead)) return isSetting || (isRandom && value.length >= 8);
  const isSpaced = /\s/.test(value) && !/phrase/i.test(lead);
  return isSetting || isRandom || (isQuoted && !isSpaced) || /^\d+$|[!@#$%^&*]./.test(value);
}

/** Replaces what looks like a key, token or password. A secret that looks like ordinary words cannot be told. */
export function redact(text: string): string {
  let result = text;
  for (const pattern of ISSUED) result = result.replace(pattern, REDACTED);
  for (const pattern of PLACED) {
    result = result.replace(pattern, (whole, lead: string, value: string) =>
      PLACEHOLDER.test(value) ? whole : lead + REDACTED,
    );
  }
  return result.replace(ASSIGNED, (whole, lead: string, quote?: string, quoted?: string, bare?: string) => {
    const value = quoted ?? bare!.replace(/[.:?]$|&(?:&|[\w-]+=).*/, "");
    if (!looksSecret(lead, value, quoted !== undefined)) return whole;
    return lead + (quote ?? "") + REDACTED + redact(bare?.slice(value.length) ?? "");
  });
}

export function holdsSecret(text: string): boolean {
  return redact(text) !== text;
}
