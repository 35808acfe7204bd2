import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** A package may hold a copy of another's code, with no notice or manifest of its own. */
const VENDORED = /\/dist\/node_modules\/.*/;
const NOTICE_FILE = /^(?:licen[cs]e|copying|notice)/i;
const COPYRIGHT = /^\W*(?:copyright\b(?! (?:notice|license|owner|holder|\[|\{))|\(c\) .*\d|©).*$/gim;

/** ONNX Runtime's package has no notice file, and its WebAssembly has other libraries compiled into it. */
const MISSING_NOTICES = {
  "onnxruntime-web": `Copyright (c) Microsoft Corporation
    ONNX Runtime is under the MIT licence. Its WebAssembly includes ONNX, Abseil and FlatBuffers (Apache-2.0); Protocol
    Buffers (BSD-3-Clause, Copyright 2008 Google Inc.); RE2 (BSD-3-Clause, Copyright 2009 The RE2 Authors); JSON for
    Modern C++ (MIT, Copyright Niels Lohmann); GSL and SafeInt (MIT, Copyright Microsoft Corporation); Emscripten and
    musl (MIT, Copyright their authors); and Eigen (MPL-2.0, https://mozilla.org/MPL/2.0/), whose source is at
    https://gitlab.com/libeigen/eigen. The MIT, Apache and BSD terms are given in full in this comment. The complete list
    is at https://github.com/microsoft/onnxruntime/blob/main/ThirdPartyNotices.txt`,
};

/** One character outside Latin-1 would double the memory that the whole script takes. esbuild leaves those in patterns. */
export const inAscii = (text) =>
  text.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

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
    const text = MISSING_NOTICES[name] ?? files.map((file) => readFileSync(join(folder, file.name), "utf8")).join("\n");
    const holders = text.match(COPYRIGHT)?.map((line) => line.trim()) ?? [];
    const terms =
      text.replace(COPYRIGHT, "").replace(/\s+/g, " ").trim() ||
      `Published under ${license}, with no notice file. Its terms are given in full in this comment.`;
    const owner = holders.join("; ") || (author?.name ?? author ?? repository?.url ?? repository ?? "");
    const key = terms.toLowerCase().replace(/\W/g, "");
    if (!byTerms.has(key)) byTerms.set(key, { terms, packages: [] });
    byTerms.get(key).packages.push(`${name} ${version} (${license}) ${owner}`.trim());
  }
  const notices = [...byTerms.values()].map(({ terms, packages }) => `${packages.join("\n")}\n\n${terms}`);
  const text = notices.join("\n\n---\n\n").replace(/[“”]/g, '"').replace(/[‘’]/g, "'").replaceAll("*/", "* /");
  const plain = inAscii(text.replaceAll("©", "(c)"));
  return `/*! This file holds code from these packages, under their own licences.\n\n${plain}\n*/\n`;
}
