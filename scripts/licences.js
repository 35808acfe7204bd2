import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** A package may hold a copy of another's code, with no notice or manifest of its own. */
const VENDORED = /\/dist\/node_modules\/.*/;
const NOTICE_FILE = /^(?:licen[cs]e|copying|notice)/i;
const COPYRIGHT = /^\W*(?:copyright\b(?! (?:notice|license|owner|holder|\[|\{))|\(c\) .*\d|©).*$/gim;

/** The folders of the packages that a bundle took code from. */
export function packagesIn(root, { outputs }) {
  const used = Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs));
  return used
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file.replace(VENDORED, "")) ?? [])
    .map((folder) => resolve(root, folder));
}

/** A comment with every package's notice. Packages whose terms are the same share one copy of them. */
export function licenceNotices(folders) {
  const byTerms = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const { name, version, license, author, repository } = JSON.parse(
      readFileSync(join(folder, "package.json"), "utf8"),
    );
    const files = readdirSync(folder, { withFileTypes: true }).filter(
      (each) => each.isFile() && NOTICE_FILE.test(each.name),
    );
    const text = files.map((file) => readFileSync(join(folder, file.name), "utf8")).join("\n");
    const holders = text.match(COPYRIGHT)?.map((line) => line.trim()) ?? [];
    const terms =
      text.replace(COPYRIGHT, "").replace(/\s+/g, " ").trim() || `Published under ${license}, with no notice file.`;
    const owner = holders.join("; ") || (author?.name ?? author ?? repository?.url ?? repository ?? "");
    const key = terms.toLowerCase().replace(/\W/g, "");
    if (!byTerms.has(key)) byTerms.set(key, { terms, packages: [] });
    byTerms.get(key).packages.push(`${name} ${version} (${license}) ${owner}`.trim());
  }
  const notices = [...byTerms.values()].map(({ terms, packages }) => `${packages.join("\n")}\n\n${terms}`);
  // One character outside Latin-1 would double the memory that the whole script takes.
  const text = notices.join("\n\n---\n\n").replace(/[“”]/g, '"').replace(/[‘’]/g, "'").replaceAll("*/", "* /");
  const plain = text.replace(/[^\0-\x7f]/g, (char) =>
    char === "©" ? "(c)" : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `/*! This file holds code from these packages, under their own licences.\n\n${plain}\n*/\n`;
}
