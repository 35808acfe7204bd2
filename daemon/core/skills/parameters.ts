import { FIELDS, type SkillFile } from "./skill.js";

export interface Parameter {
  name: string;
  default?: string | undefined;
  /** Unset if the skill does not say. */
  isRequired?: boolean | undefined;
  description?: string | undefined;
}

const NAME = "[\\p{L}_][\\p{L}\\p{N}_-]{0,40}";
const WHOLE_NAME = new RegExp(`^${NAME}$`, "u");
/** Braces after a dollar sign are a CI workflow's expression, and not a parameter. */
const IN_BRACES = new RegExp(`(\\$?)\\{\\{(${NAME})\\}\\}`, "gu");
const DEFAULT_PREFIX = "default-";

const isMap = (value: unknown): value is Map<unknown, unknown> => value instanceof Map;

function textOf(value: unknown): string | undefined {
  if (Array.isArray(value)) return value.flatMap((each) => textOf(each) ?? []).join(", ");
  return typeof value === "string" && !/^(?:null|~)$/.test(value) ? value : undefined;
}

/** `details` is a map of fields, or else the default. */
function described(name: unknown, details: unknown): Parameter[] {
  if (typeof name !== "string" || !WHOLE_NAME.test(name)) return [];
  if (!isMap(details)) return [{ name, default: textOf(details) || undefined }];
  const required = textOf(details.get("required"));
  return [
    {
      name,
      default: textOf(details.get("default")),
      isRequired: required ? /^(?:true|yes)$/i.test(required) : undefined,
      description: textOf(details.get("description")),
    },
  ];
}

/** Reads the top-level `parameters`, which people write as a list, as a map, or as a JSON Schema. */
function listedIn(stated: unknown): Parameter[] {
  if (Array.isArray(stated)) {
    return stated.flatMap((item: unknown) => {
      if (!isMap(item)) return described(item, undefined);
      return typeof item.get("name") === "string" ? described(item.get("name"), item) : listedIn(item);
    });
  }
  if (!isMap(stated)) return [];
  if (stated.get("type") !== "object") return [...stated].flatMap(([name, details]) => described(name, details));
  const required = [stated.get("required")].flat();
  return listedIn(stated.get("properties")).map((each) => ({ ...each, isRequired: required.includes(each.name) }));
}

/** The parameters that the properties declare. A default under `metadata` wins, since it is the user's place for one. */
export function declaredParameters({ properties, metadata }: SkillFile): Parameter[] {
  const found = new Map(listedIn(properties.get("parameters")).map((each) => [each.name, each]));
  for (const [field, value] of metadata) {
    const name = field.slice(DEFAULT_PREFIX.length);
    if (field.startsWith(DEFAULT_PREFIX) && WHOLE_NAME.test(name)) {
      found.set(name, { ...found.get(name), name, default: value });
    }
  }
  return [...found.values()];
}

/** The declared parameters, and each `{{name}}` in the instructions or in the name of the shared note. */
export function allParameters(skill: SkillFile): Parameter[] {
  const declared = declaredParameters(skill);
  const text = `${skill.body}\n${skill.metadata.get(FIELDS.sharedNote) ?? ""}`;
  const used = new Set([...text.matchAll(IN_BRACES)].flatMap(([, dollar, name]) => (dollar ? [] : name!)));
  for (const { name } of declared) used.delete(name);
  return [...declared, ...[...used].map((name) => ({ name }))];
}

export const parametersOf = (skill: SkillFile) => allParameters(skill).map(({ name }) => name);

/**
 * Fills `{{name}}`, and for a declared parameter also `$name` and `${name}`, so that a shell's variables stay. It makes
 * one pass, so a value is never read as a placeholder.
 */
export function fillParameters(skill: SkillFile, text: string, values: Record<string, string>): string {
  const names = declaredParameters(skill).map(({ name }) => name);
  const declared = names.sort((a, b) => b.length - a.length).join("|") || "(?!)";
  const forms = [IN_BRACES.source, `\\{\\{ (${declared}) \\}\\}`, `\\$\\{(${declared})\\}`, `\\$(${declared})(?!\\w)`];
  return text.replace(
    new RegExp(`\\$\\{\\{.*?\\}\\}|${forms.join("|")}`, "gu"),
    (whole, _, ...groups: (string | undefined)[]) => {
      const name = groups.slice(0, forms.length).find(Boolean);
      return name !== undefined && Object.hasOwn(values, name) ? values[name]! : whole;
    },
  );
}
