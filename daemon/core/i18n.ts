export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

/** A list is joined with the language's comma. */
type Param = number | DisplayText | readonly DisplayText[];

/**
 * An error or a notice: an id, its parameters and its wording in each language. It is plain data, so that it can be
 * saved or sent to another thread, and the front end picks the language last.
 */
export interface Message extends Record<Language, string> {
  id: string;
  params: Record<string, Param>;
}

/** A plain string is text that we cannot translate, such as git's output or the user's own words. */
export type DisplayText = string | Message;

/** `T` as a client receives it, with every message turned into a string. */
export type Rendered<T> = T extends Message ? string : T extends object ? { [Key in keyof T]: Rendered<T[Key]> } : T;

type Placeholders<Template> = Template extends `${string}{${infer Inside}}${infer Rest}`
  ? (Inside extends `${infer Name}|${string}` ? Name : Inside) | Placeholders<Rest>
  : never;

type MessageFactory<Names extends string> = [Names] extends [never]
  ? () => Message
  : (params: Record<Names, Param>) => Message;

type Templates = readonly [english: string, chinese: string];

/** Every message of the modules that are loaded, by id. */
export const catalogue = new Map<string, Templates>();

const COMMA = { en: ", ", zh: "、" };

/**
 * Adds messages to the catalogue, and returns a function for each. In a template, `{name}` stands for a parameter, and
 * `{count|note|notes}` gives "1 note" or "2 notes". The compiler checks that every parameter is passed.
 */
export function defineMessages<const Entries extends Record<string, Templates>>(scope: string, entries: Entries) {
  const factories = Object.entries(entries).map(([name, templates]) => {
    const id = `${scope}.${name}`;
    catalogue.set(id, templates);
    const create = (params: Message["params"] = {}): Message => ({
      id,
      params,
      en: fill(templates[0], params, "en"),
      zh: fill(templates[1], params, "zh"),
    });
    return [name, create];
  });
  return Object.fromEntries(factories) as {
    [Name in keyof Entries]: MessageFactory<Placeholders<Entries[Name][number]>>;
  };
}

/** Each template, split at its placeholders: text, then a name and its two forms, then text again. */
const splitTemplates = new Map<string, string[]>();

function fill(template: string, params: Message["params"], language: Language): string {
  let parts = splitTemplates.get(template);
  if (!parts) splitTemplates.set(template, (parts = template.split(/\{(\w+)(?:\|([^|}]*)\|([^|}]*))?\}/)));
  let text = parts[0]!;
  for (let at = 1; at < parts.length; at += 4) {
    text += wordingOf(params[parts[at]!] ?? "", language, parts[at + 1], parts[at + 2]) + parts[at + 3]!;
  }
  return text;
}

function wordingOf(value: Param, language: Language, one?: string, many?: string): string {
  if (typeof value === "number") {
    return one === undefined ? String(value) : `${value.toLocaleString("en")} ${value === 1 ? one : many}`;
  }
  if (typeof value === "string" || "id" in value) return render(value, language);
  return value.map((text) => render(text, language)).join(COMMA[language]);
}

export function isMessage(value: unknown): value is Message {
  const { id, params, en, zh } = (value ?? {}) as Partial<Message>;
  return typeof id === "string" && typeof params === "object" && typeof en === "string" && typeof zh === "string";
}

export const render = (text: DisplayText, language: Language): string =>
  typeof text === "string" ? text : text[language];

/** For commit messages, prompts and agents, which are always given English. */
export const english = (text: DisplayText): string => render(text, "en");

/** Renders every message in a reply. */
export function renderAll<T>(reply: T, language: Language): Rendered<T> {
  const json = JSON.stringify(reply, (_, value: unknown) => (isMessage(value) ? value[language] : value));
  return JSON.parse(json) as Rendered<T>;
}

/** Edits the wording in every language. The parameters are dropped, because the edit may be a redaction. */
export function editText(text: DisplayText, edit: (wording: string) => string): DisplayText {
  return typeof text === "string" ? edit(text) : { id: text.id, params: {}, en: edit(text.en), zh: edit(text.zh) };
}

/** Turns a sentence into a clause that can stand inside another message. */
export const withoutFullStop = (text: DisplayText): DisplayText =>
  editText(text, (wording) => wording.replace(/[.。]$/, ""));

/** Joins whole sentences into one text. */
export function sentences(...parts: (DisplayText | undefined | false)[]): Message {
  const texts = parts.filter((part): part is DisplayText => Boolean(part));
  const wordings = (language: Language) => texts.map((text) => render(text, language));
  return { id: "sentences", params: { texts }, en: wordings("en").join(" "), zh: wordings("zh").join("") };
}
