import type { DisplayText, Message } from "../i18n.js";
import { piecesOf, withoutCode } from "../text/code-spans.js";
import { cleanText } from "../text/lines.js";
import { excerpt, readingLength } from "../text/script.js";
import { skillFileMessages } from "./messages.js";
import { itemsIn, type Section, sectionText, withoutSection } from "./sections.js";
import { FIELDS, isAgentMade, readSkillFile, type SkillFile, toolsOf } from "./skill.js";

export interface Finding {
  rule: string;
  /** An error breaks the Agent Skills format or, in a skill that an agent made, the authoring standard. */
  level: "error" | "advice";
  message: DisplayText;
}

export const STANDARD = { description: 60, usualLines: 100, maxLines: 200, codeLines: 15 };
export const PLATFORMS = ["linux", "macos", "windows"] as const;

export const PROPERTIES = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
/** A skill with one of these is in the Hermes style, which Notewell runs as it is. */
const OF_HERMES = ["parameters", "tools", "schedule", "max_duration_seconds", "risk_level"];
const NAME = /^[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u;
const SALES_WORDS =
  /\b(?:powerful|seamless(?:ly)?|cutting-edge|state-of-the-art|world-class|best-in-class|revolutionary|game-chang(?:er|ing)|effortless(?:ly)?|blazing(?:ly)?|ultimate|amazing|awesome|supercharges?|next-gen(?:eration)?)\b|强大的|无缝|革命性|颠覆性|极致|终极|一站式|业界领先|神器/i;
const PITCH_WORDS = /\b(?:comprehensive|robust|advanced|beautiful|perfect|smart)\b|全面|高效|完美|智能/i;
const GIVES_REASON = /\b(?:why:|because\b|since\b|so that\b|otherwise\b)|原因[:：]|因为|以免|以便|否则/i;
const POINTS_AT_SKILL =
  /^(?:\w+ )?(?:use|see|run|load|follow|invoke|call|apply|refer to)\b[^\n]{0,80}\bskills?\b|^(?:使用|运行|调用|参见|加载)[^\n]{0,60}(?:技能|skill)|^[^\n]{0,20}\/SKILL\b/i;
const REQUIRED_SECTIONS: [Section, Message][] = [
  ["when", skillFileMessages.noWhen()],
  ["steps", skillFileMessages.noSteps()],
  ["pitfalls", skillFileMessages.noPitfalls()],
  ["verify", skillFileMessages.noVerify()],
];

type Problem = [rule: string, message: DisplayText] | false | undefined;

const at = (level: Finding["level"], problems: Problem[]): Finding[] =>
  problems.flatMap((problem) => (problem ? { rule: problem[0], level, message: problem[1] } : []));

/** Where a SKILL.md in a folder of this name breaks the Agent Skills format. */
export const formatFindings = (folder: string, text: string) =>
  at("error", formatProblems(folder, text, readSkillFile(text)));

/** Says why a text is unsafe for an agent to load, if it is. */
type Screen = (text: string) => DisplayText | undefined;

/**
 * Checks a SKILL.md in a folder of this name. `files` are the folder's other files, relative to it. `dangerIn` is
 * passed in because its patterns use lookbehind, which older iPhones cannot load.
 */
export function lintSkill(folder: string, text: string, files: string[], dangerIn: Screen): Finding[] {
  const skill = readSkillFile(text);
  const lines = cleanText(text).trimEnd().split("\n").length;
  const isHermes = !isAgentMade(skill) && isHermesStyle(skill);
  const extra = extraFields(skill);
  return [
    ...at("error", formatProblems(folder, text, isHermes ? withoutExtraFields(skill) : skill)),
    ...at("advice", [
      isHermes && extra.length > 0 && ["hermes-style", skillFileMessages.hermesStyle({ names: extra })],
    ]),
    ...at(isAgentMade(skill) ? "error" : "advice", standardProblems(text, skill, lines, files, dangerIn)),
    ...at("advice", [
      lines > STANDARD.usualLines &&
        lines <= STANDARD.maxLines && ["length", skillFileMessages.long({ lines, usual: STANDARD.usualLines })],
    ]),
  ];
}

function nestedFields({ properties }: SkillFile): string[] {
  const metadata = properties.get("metadata");
  const fields = metadata instanceof Map ? [...(metadata as Map<string, unknown>)] : [];
  return fields.flatMap(([name, value]) => (typeof value === "string" ? [] : name));
}

const isHermesStyle = (skill: SkillFile) =>
  OF_HERMES.some((name) => skill.properties.has(name)) || nestedFields(skill).includes("hermes");

const extraFields = (skill: SkillFile) => [
  ...[...skill.properties.keys()].filter((key) => !PROPERTIES.includes(key)),
  ...(nestedFields(skill).includes("hermes") ? ["metadata.hermes"] : []),
];

/** Any other nested field is still an error, since Notewell would pass over it. */
function withoutExtraFields(skill: SkillFile): SkillFile {
  const properties = new Map([...skill.properties].filter(([key]) => PROPERTIES.includes(key)));
  if (nestedFields(skill).join() === "hermes") properties.set("metadata", skill.metadata);
  return { ...skill, properties };
}

/** The rules of the Agent Skills specification, as its reference validator applies them. */
function formatProblems(folder: string, text: string, { properties, problem }: SkillFile): Problem[] {
  const [name, description, metadata] = ["name", "description", "metadata"].map((key) => properties.get(key));
  const unknown = [...properties.keys()].filter((key) => !PROPERTIES.includes(key));
  const isFlat = metadata instanceof Map && [...metadata.values()].every((value) => typeof value === "string");
  const tooLong = (key: string, max: number): Problem => {
    const value = properties.get(key);
    return (
      typeof value === "string" && [...value].length > max && [key, skillFileMessages.propertyTooLong({ key, max })]
    );
  };
  const head = cleanText(text).split(/^---[ \t]*$/m)[1] ?? "";
  return [
    problem !== undefined && ["properties", problem],
    head.includes("---") && ["properties", skillFileMessages.ruleInProperty()],
    unknown.length > 0 && ["properties", skillFileMessages.unknownProperties({ names: unknown })],
    typeof name !== "string" || !NAME.test(name)
      ? ["name", skillFileMessages.badName()]
      : name.normalize("NFKC") !== folder.normalize("NFKC") && ["name", skillFileMessages.nameDiffers({ folder })],
    (typeof description !== "string" || description.trim() === "") && [
      "description",
      skillFileMessages.noDescription(),
    ],
    tooLong("name", 64),
    tooLong("description", 1024),
    tooLong("compatibility", 500),
    metadata !== undefined && !isFlat && ["metadata", skillFileMessages.nestedMetadata()],
  ];
}

function standardProblems(text: string, skill: SkillFile, lines: number, files: string[], dangerIn: Screen): Problem[] {
  const { description, metadata, body, properties } = skill;
  const instructions = withoutSection(body, "sources");
  const steps = itemsIn(text, "steps");
  const unexplained = steps.find((step) => !GIVES_REASON.test(step));
  // Leave out the pitfalls, because they may quote the user, who is free to use sales words.
  const prose = withoutCode(withoutSection(instructions, "pitfalls"));
  const pitch = (PITCH_WORDS.exec(description) ?? SALES_WORDS.exec(`${description}\n${prose}`))?.[0];
  const platforms = metadata.get(FIELDS.platforms)?.split(/[\s,]+/) ?? [];
  const missing = [...instructions.matchAll(/(?:^|[^\w/.-])(?:\.\/)?(scripts\/[\w./-]*\w)/g)].find(
    ([, path]) => !files.includes(path!) && instructions.includes(`](${path})`),
  );
  const stray = files.find((path) => /\.(?:sh|py|[cm]?js|ts|ps1|rb)$/.test(path) && !path.startsWith("scripts/"));
  const danger = dangerIn(`${description}\n${instructions}`);
  const { length } = [...description];
  return [
    length > STANDARD.description && [
      "description-length",
      skillFileMessages.longDescription({ length, max: STANDARD.description }),
    ],
    ...REQUIRED_SECTIONS.map(([section, message]): Problem => !sectionText(text, section) && [section, message]),
    unexplained !== undefined && ["reasons", skillFileMessages.noReason({ step: excerpt(unexplained, 50) })],
    toolsOf(skill).length === 0 && !properties.has("allowed-tools") && ["tools", skillFileMessages.noTools()],
    (platforms.length === 0 || platforms.some((each) => !PLATFORMS.some((known) => known === each))) && [
      "platforms",
      skillFileMessages.badPlatforms({ platforms: PLATFORMS }),
    ],
    pitch !== undefined && ["sales-words", skillFileMessages.salesWord({ word: pitch })],
    lines > STANDARD.maxLines && ["length", skillFileMessages.tooLong({ lines, max: STANDARD.maxLines })],
    longestCode(instructions) > STANDARD.codeLines && [
      "scripts",
      skillFileMessages.longCode({ max: STANDARD.codeLines }),
    ],
    stray !== undefined && ["scripts", skillFileMessages.strayScript({ path: stray })],
    missing && ["scripts", skillFileMessages.missingScript({ path: missing[1]! })],
    (steps.length > 0
      ? steps.every((step) => POINTS_AT_SKILL.test(step))
      : readingLength(body) < 300 && /\bskill\b/i.test(prose)) && ["pointer", skillFileMessages.onlyPointer()],
    danger !== undefined && ["safety", danger],
  ];
}

function longestCode(markdown: string): number {
  let [longest, run] = [0, 0];
  for (const { type } of piecesOf(markdown).pieces) longest = Math.max(longest, (run = type === "code" ? run + 1 : 0));
  return longest;
}
