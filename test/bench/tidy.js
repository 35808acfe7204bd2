// Times `tidy`, with no daemon, on vaults of 10,000 and 100,000 notes.
// usage: node test/bench/tidy.js VAULT [SIZE...]
// The vault's notes are repeated with their longer words and their Chinese enciphered, so that each repeat has links and
// mentions of its own and is no copy of another. One note in 200 is then renamed. VAULT itself is only read.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

const [source, ...given] = process.argv.slice(2);
if (!source) throw new Error("usage: node test/bench/tidy.js VAULT [SIZE...]");
const notes = readdirSync(source, { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".md") && !/^Notewell\/|(^|\/)\./.test(path))
  .map((path) => ({ path, text: readFileSync(join(source, path), "utf8") }));

const letters = (repeat) => String.fromCharCode(97 + (repeat % 26), 97 + (Math.floor(repeat / 26) % 26));
const enciphered = (text, repeat) =>
  text
    .replace(
      /\b(?!https?\b|title\b|aliases\b|tags\b)[A-Za-z]{4,}/g,
      (word) => word[0] + letters(repeat) + word.slice(1),
    )
    .replace(/[\u4e00-\u9000]/g, (character) => String.fromCharCode(character.charCodeAt(0) + repeat));

function measure(size) {
  const base = mkdtempSync(join(tmpdir(), "notewell-bench-"));
  const env = { PATH: process.env.PATH, HOME: base, NOTEWELL_HOME: join(base, "home"), NOTEWELL_SEMANTIC: "off" };
  const root = join(base, "vault");
  const run = (...args) =>
    execFileSync(process.execPath, [resolve("dist/notewell.js"), ...args, "--json"], { cwd: root, env });
  try {
    const files = Array.from({ length: size }, (_, at) => {
      const [repeat, { path, text }] = [Math.floor(at / notes.length), notes[at % notes.length]];
      const file = join(root, `shelf ${repeat}`, enciphered(path, repeat));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, enciphered(text, repeat));
      return file;
    });
    run("init", root);
    for (const file of files.filter((_, at) => at % 200 === 0)) renameSync(file, file.replace(/\.md$/, " renamed.md"));
    run("remember", "This commits the renames.");
    run("status");
    let reply;
    const times = [0, 1, 2].map(() => {
      const started = performance.now();
      reply = JSON.parse(run("tidy"));
      return (performance.now() - started) / 1000;
    });
    return {
      notes: size,
      "median (s)": Number(times.sort((a, b) => a - b)[1].toFixed(1)),
      findings: reply.findings.length + reply.more,
    };
  } finally {
    rmSync(base, { recursive: true, force: true });
  }
}

console.table((given.length > 0 ? given.map(Number) : [10_000, 100_000]).map(measure));
