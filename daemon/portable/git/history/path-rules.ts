import { asObsidianSpells, folderOf } from "../../../core/vault/paths.js";
import { type Pattern, patternOf, unquoted } from "./patterns.js";

export interface IgnoreRule {
  /** The file that holds the rule. */
  source: string;
  pattern: string;
}

export interface Attributes {
  /** The filter or other conversion that the file passes through. The built-in git can run none. */
  filter: string | undefined;
  /** Whether git stores the file with line feeds only. Undefined if no rule says. */
  text: "always" | "auto" | "never" | undefined;
}

/** The rules that lie outside the vault's files. */
export interface OuterRules {
  excludes: string;
  attributes: string;
  ignoresCase: boolean;
  convertsLineEnds: boolean;
}

type Line<T> = T & { glob: Pattern; prefix: string };
type IgnoreLine = Line<IgnoreRule>;
type AttributeLine = Line<{ settings: string[] }>;

const LARGE_FILE_STORES = ["lfs", "annex"];

/** A large-file store hides nothing. Any other filter may be a cipher, and we cannot run it to find out. */
export const mayEncrypt = (filter: string | undefined) => filter !== undefined && !LARGE_FILE_STORES.includes(filter);

/** Git's ignore rules and attributes at one moment. A folder's files are read when a path in it is first asked about. */
export class PathRules {
  private readonly ignoreLines = new Map<string, Promise<IgnoreLine[]>>();
  private readonly attributeLines = new Map<string, Promise<AttributeLine[]>>();
  private readonly folders = new Map<string, Promise<IgnoreRule | undefined>>();
  private readonly macros = new Map([["binary", ["-text"]]]);

  constructor(
    private readonly read: (path: string) => Promise<string | undefined>,
    private readonly outer: OuterRules,
  ) {}

  /** The rule that ignores this path, tracked or not. Nothing below an ignored folder can be taken back in. */
  async ignoreRule(path: string, isFolder = false): Promise<IgnoreRule | undefined> {
    const folder = folderOf(path);
    const above = folder && (await once(this.folders, folder, () => this.ignoreRule(folder, true)));
    if (above) return above;
    const rule = (await this.ignoresIn(folder)).findLast((line) => applies(line, path, isFolder));
    return rule?.pattern.startsWith("!") ? undefined : rule;
  }

  async attributesOf(path: string): Promise<Attributes> {
    const outer = () => Promise.resolve(this.attributesIn(this.outer.attributes, ""));
    const lines = [...(await this.attributesAbove(folderOf(path))), ...(await once(this.attributeLines, "/", outer))];
    const values = new Map<string, string | boolean | undefined>();
    const apply = (setting: string, depth: number) => {
      const [, sign, name = "", value] = /^([-!]?)([^=]*)(?:=(.*))?$/s.exec(setting)!;
      values.set(name, sign === "!" ? undefined : sign === "-" ? false : (value ?? true));
      if (depth < 8) for (const each of this.macros.get(setting) ?? []) apply(each, depth + 1);
    };
    for (const line of lines) if (applies(line, path, false)) for (const each of line.settings) apply(each, 0);
    const filter = [values.get("filter"), values.get("working-tree-encoding"), values.get("ident") && "ident"];
    const text = values.get("text") ?? (values.get("eol") ? true : this.outer.convertsLineEnds ? "auto" : undefined);
    return {
      filter: filter.find((name) => typeof name === "string"),
      text: text === undefined ? undefined : text === "auto" ? "auto" : text ? "always" : "never",
    };
  }

  /** Every line that applies in a folder. A later one overrides an earlier one. */
  private ignoresIn(folder: string): Promise<IgnoreLine[]> {
    return once(this.ignoreLines, folder, async () => {
      const prefix = folder && `${folder}/`;
      const source = `${prefix}.gitignore`;
      const above = folder ? await this.ignoresIn(folderOf(folder)) : this.ignoreLinesOf(this.outer.excludes, "", "");
      return [...above, ...this.ignoreLinesOf((await this.read(source)) ?? "", source, prefix)];
    });
  }

  private attributesAbove(folder: string): Promise<AttributeLine[]> {
    return once(this.attributeLines, folder, async () => {
      const [above, prefix] = folder ? [await this.attributesAbove(folderOf(folder)), `${folder}/`] : [[], ""];
      return [...above, ...this.attributesIn((await this.read(`${prefix}.gitattributes`)) ?? "", prefix)];
    });
  }

  private ignoreLinesOf(text: string, source: string, prefix: string): IgnoreLine[] {
    return text.split(/\r?\n/).flatMap((line) => {
      const pattern = line.replace(/(?<!\\) +$/, "");
      if (pattern === "" || pattern.startsWith("#")) return [];
      return { source, pattern, prefix, glob: patternOf(pattern.replace(/^!/, ""), this.outer.ignoresCase) };
    });
  }

  private attributesIn(text: string, prefix: string): AttributeLine[] {
    return text.split("\n").flatMap((line) => {
      const [, pattern, rest = ""] = /^[ \t]*("(?:\\.|[^"\\])*"|[^ \t\r]+)(.*)$/s.exec(line) ?? [];
      const settings = rest.split(/[ \t\r]+/).filter(Boolean);
      if (!pattern || /^[#!]/.test(pattern)) return [];
      if (!pattern.startsWith("[attr]")) {
        return { settings, prefix, glob: patternOf(unquoted(pattern), this.outer.ignoresCase) };
      }
      if (prefix === "") this.macros.set(pattern.slice("[attr]".length), settings);
      return [];
    });
  }
}

const applies = ({ glob, prefix }: Line<object>, path: string, isFolder: boolean) =>
  glob.matches(asObsidianSpells(path.slice(prefix.length)), isFolder);

function once<T>(known: Map<string, T>, key: string, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}
