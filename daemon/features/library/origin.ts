import * as z from "zod";
import { exactText, type Overlay } from "../../core/changes/overlay.js";
import { NotewellError } from "../../core/errors.js";
import { digestOf, isOriginFile, originPathOf } from "../../core/skills/origin.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { fromBase64, toBase64 } from "../../core/text/base64.js";
import { cleanText } from "../../core/text/lines.js";
import { wordForShell } from "../../core/text/shell.js";
import { fieldsOfJson } from "../../kernel/model/reply-json.js";
import { libraryMessages } from "./messages.js";
import type { SkillFiles } from "./platform.js";

/** Refuses what some system would read as a way out of the folder, or could not store. */
export const isPortableName = (name: string) =>
  name.split("/").every((part) => /^[^.\\:*?"<>|\p{Cc}][^\\:*?"<>|\p{Cc}]*$/u.test(part));

const fileName = z.string().refine((name) => isPortableName(name) && !isOriginFile(name));

/** A skill as its source has it. It is plain data, so that it can wait in the journal or be kept for `tidy`. */
export const upstream = z.object({
  source: z.string(),
  path: z.string(),
  commit: z
    .string()
    .regex(/^[\da-f]{40,64}$/)
    .optional(),
  /** A hash of the files. It does not change when other skills of the source do. */
  hash: z.string().regex(/^[\da-f]+$/),
  files: z.array(z.object({ name: fileName, content: z.base64(), isExecutable: z.boolean() })),
});
export type Upstream = z.infer<typeof upstream>;

/** The content of `notewell-source.json`. A text file is kept by line, for merging, and any other by its hash alone. */
const origin = upstream.extend({
  files: z.array(z.object({ name: fileName, lines: z.array(z.string()).optional(), hash: z.string().optional() })),
});
export type Origin = z.infer<typeof origin>;

export const versionOf = ({ commit, hash }: Pick<Upstream, "commit" | "hash">) => (commit ?? hash).slice(0, 10);

export const bytesOf = ({ files }: Upstream) => new Map(files.map(({ name, content }) => [name, fromBase64(content)]));

/** The source's text files as they were last merged. */
export const textsOf = ({ files }: Origin) =>
  new Map(files.flatMap(({ name, lines }) => (lines ? [[name, lines.join("\n")]] : [])));

export async function upstreamOf(about: Omit<Upstream, "hash" | "files">, given: SkillFiles): Promise<Upstream> {
  const files = [...given]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, { bytes, isExecutable }]) => ({ name, content: toBase64(bytes), isExecutable }));
  return { ...about, hash: await digestOf(JSON.stringify(files.map(({ name, content }) => [name, content]))), files };
}

export async function originOf(version: Upstream): Promise<Origin> {
  const files: Origin["files"] = [];
  for (const [name, bytes] of bytesOf(version)) {
    const lines = exactText(bytes)?.split("\n");
    files.push(lines ? { name, lines } : { name, hash: await digestOf(bytes) });
  }
  return { ...version, files };
}

/** It holds no date, so two devices that take the same update write the same bytes. */
export const originText = (content: Origin) => `${JSON.stringify(origin.parse(content), undefined, 1)}\n`;

export const writeOrigin = (overlay: Overlay, skillFile: string, content: Origin) =>
  overlay.write(originPathOf(skillFile), originText(content));

/** Returns nothing for a skill with no source. The file may have come by sync, so nothing in it is trusted. */
export async function readOrigin(overlay: Overlay, skill: Skill): Promise<Origin | undefined> {
  const path = originPathOf(skill.path);
  if (!(await overlay.bytes(path))) return undefined;
  const { data } = origin.safeParse(fieldsOfJson(cleanText((await overlay.readable(path)) ?? "")));
  if (data) return data;
  throw new NotewellError("invalid", libraryMessages.originDamaged({ path, name: wordForShell(skill.name) }));
}
