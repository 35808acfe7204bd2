import { execFileSync } from "node:child_process";
import { diskStorage } from "../../daemon/node/disk/disk-storage.js";
import { openRepository } from "../../daemon/portable/git/open.js";
import { folderWith, TODAY } from "./vault.js";

/** Storage with no more than a phone's: no ranges, appending or locks. */
export function plainStorage(folder) {
  const { read, write, remove, list } = diskStorage(folder);
  return { read, write, remove, list };
}

export const builtInOn = (folder, storageOf = diskStorage, options = {}) =>
  openRepository(storageOf(folder.file(".git")), { now: () => TODAY, ...options });

export const gitBytes = ({ root, env }, args, input = undefined) =>
  execFileSync("git", args, { cwd: root, env, input, stdio: "pipe", maxBuffer: 1e9 });

export function emptyRepository() {
  const folder = folderWith();
  folder.git("init", "--quiet", "--initial-branch=main");
  return folder;
}

const FOLDERS = ["", "a/", "a/b/", "a.b/", "陶窑/", "Skills/tea/", "Skills/kiln/"];
const ACTIONS = ["remember", "skill", "forget", "tidy", "sync"];

/** A repository that real git wrote: edits, renames, deletions, modes, undos and merges, in several time zones. */
export function randomHistory(seed, length = 40) {
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) / 2 ** 32) * limit);
  const pick = (items) => items[below(items.length)];
  const line = () => `Line ${below(1e9)} ${"glaze 釉 ".repeat(below(12))}\n`;
  const newPath = () => `${pick(FOLDERS)}note ${below(1000)}.md`;
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = [];
  const commit = (branch, at, files, parents) => {
    const action = pick(ACTIONS);
    const undoes = at > 3 && below(5) === 0 ? `Notewell-Undoes: c${at - 1 - below(3)}x\n` : "";
    const message = pick([
      `By hand ${at}\nand a second line\n\nNotewell-Action: is only words here\nsince this is prose.\n`,
      ...Array(3).fill(
        `Change ${at}\n\nNotewell-Change: c${at}x\nNotewell-Actor: notewell\nNotewell-Action: ${action}\n${undoes}`,
      ),
    ]);
    const person = `Writer 陶 <w@example.com> ${1_900_000_000 + at * 40_000} ${pick(["+0800", "-0330", "+0100"])}`;
    stream.push(`commit refs/heads/${branch}\nmark :${at}\nauthor ${person}\ncommitter ${person}\n${data(message)}`);
    stream.push(...parents.map((mark, nth) => `${nth === 0 ? "from" : "merge"} :${mark}\n`), "deleteall\n");
    for (const [path, { mode, lines }] of files) stream.push(`M ${mode} inline ${path}\n${data(lines.join(""))}`);
    return { mark: at, files };
  };
  const edited = (before) => {
    const files = new Map(before);
    for (let count = below(4); count > 0; count--) {
      const [path, file] = pick([...files]) ?? [];
      const kind = files.size < 4 ? 0 : below(7);
      const rewritten = (share) => ({ ...file, lines: file.lines.map((old) => (below(100) < share ? line() : old)) });
      if (kind >= 4) files.delete(path);
      if (kind <= 1) files.set(newPath(), { mode: "100644", lines: Array.from({ length: below(25) }, line) });
      else if (kind === 2) files.set(path, rewritten(20));
      else if (kind === 3) files.set(path, { ...rewritten(10), mode: pick(["100755", "100644"]) });
      else if (kind <= 5) files.set(newPath(), rewritten(pick([0, 15, 50])));
    }
    return files;
  };
  let main = commit("main", 1, edited(new Map([["first.md", { mode: "100644", lines: [line()] }]])), []);
  let side;
  for (let at = 2; at <= length; at++) {
    const kind = below(10);
    if (kind < 2) side = commit("side", at, edited((side ?? main).files), [(side ?? main).mark]);
    else if (kind < 4 && side) {
      const files = pick([side.files, new Map([...main.files, ...side.files])]);
      [main, side] = [commit("main", at, files, [main.mark, side.mark]), undefined];
    } else main = commit("main", at, edited(main.files), [main.mark]);
  }
  const folder = emptyRepository();
  gitBytes(folder, ["fast-import", "--quiet"], stream.join(""));
  folder.git("reset", "--quiet", "--hard");
  return { ...folder, pick, commits: folder.git("rev-list", "--all").split("\n") };
}
