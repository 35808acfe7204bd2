import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NotewellError } from "../../../core/errors.js";
import { editText, withoutFullStop } from "../../../core/i18n.js";
import { MEGABYTE } from "../../../core/limits.js";
import { excerpt } from "../../../core/text/script.js";
import { statOf } from "../../../node/disk/files.js";
import { runAsUser } from "../../../node/git/run-as-user.js";
import { SOURCE_LIMITS } from "../limits.js";
import { sourceMessages } from "../messages.js";
import type { Source } from "../platform.js";
import { PROTOCOLS, splitRef, withoutLogin } from "./address.js";

const CONFIG = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "gc.auto=0",
  "maintenance.auto=false",
  // The download stays one pack, whose size is easy to watch.
  "fetch.unpackLimit=1",
].flatMap((setting) => ["-c", setting]);
const PINNED = { GIT_ALLOW_PROTOCOL: PROTOCOLS.join(":"), GIT_NO_LAZY_FETCH: "1", GIT_NO_REPLACE_OBJECTS: "1" };
const SILENCE_MS = { atFirst: 30_000, later: 60_000 };
const MAX_DOWNLOAD_MS = 300_000;
const MAX_OUTPUT_BYTES = 32 * MEGABYTE;

/** A source's commit in a temporary bare repository. Nothing is checked out, so no filter, hook or submodule can run. */
export class GitDownload {
  private readonly folder = mkdtempSync(join(tmpdir(), "notewell-source-"));

  constructor(
    private readonly source: Source,
    private readonly env: NodeJS.ProcessEnv,
    private readonly signal: AbortSignal,
  ) {}

  /** Fetches the source's branch, or the given commit, and returns that commit. */
  async fetch(commit?: string): Promise<string> {
    const [url, ref] = splitRef(this.source.address);
    await this.run(["init", "--quiet", "--bare", "--template=", "."]);
    const options = ["--progress", "--depth=1", "--no-tags", "--no-recurse-submodules"];
    await this.run(["--git-dir=.", "fetch", ...options, "--", url, commit ?? ref]);
    return (await this.read(["rev-parse", "--verify", "FETCH_HEAD^{commit}"])).toString().trim();
  }

  /** The output is capped, because a small repository can unfold into an endless list of files. */
  read(args: string[], input = ""): Promise<Buffer> {
    const env = Object.fromEntries(Object.entries(this.env).filter(([name]) => !/^git_/i.test(name)));
    const options = { cwd: this.folder, env: { ...env, ...PINNED }, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
    return new Promise((resolve, reject) => {
      const child = execFile("git", ["--git-dir=.", ...args], { ...options, encoding: "buffer" }, (error, stdout) => {
        if (!error) resolve(stdout);
        else if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") reject(this.tooLarge());
        else reject(this.unreachable(error.message));
      });
      child.stdin!.on("error", () => undefined).end(input);
    });
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private async run(args: string[]): Promise<void> {
    const [stopper, started] = [new AbortController(), performance.now()];
    const stop = () => stopper.abort();
    const isTooLarge = () => this.size() > SOURCE_LIMITS.downloadBytes || performance.now() - started > MAX_DOWNLOAD_MS;
    const watch = setInterval(() => isTooLarge() && stop(), 200);
    this.signal.addEventListener("abort", stop);
    const run = { cwd: this.folder, env: this.env, pinned: PINNED, signal: stopper.signal, silenceMs: SILENCE_MS };
    const { exitCode, stderr } = await runAsUser([...CONFIG, ...args], run);
    clearInterval(watch);
    this.signal.removeEventListener("abort", stop);
    if (isTooLarge() || (stopper.signal.aborted && !this.signal.aborted)) throw this.tooLarge();
    if (exitCode !== 0) throw this.unreachable(stderr);
  }

  private size(): number {
    const packs = join(this.folder, "objects", "pack");
    const names = statOf(packs) ? readdirSync(packs) : [];
    return names.reduce((sum, name) => sum + (statOf(join(packs, name))?.size ?? 0), 0);
  }

  private tooLarge(): NotewellError {
    const limit = { megabytes: SOURCE_LIMITS.downloadBytes / MEGABYTE, minutes: MAX_DOWNLOAD_MS / 60_000 };
    return new NotewellError("too-large", sourceMessages.downloadTooLarge({ source: this.source.name, ...limit }));
  }

  private unreachable(said: Parameters<typeof editText>[0]): NotewellError {
    const gist = (text: string) => /^fatal: ([^]*?)(?:\n\n|\nfatal:|$(?!\n))/m.exec(text)?.[1] ?? text;
    const cause = withoutFullStop(editText(said, (text) => excerpt(gist(withoutLogin(text, this.source).trim()), 300)));
    return new NotewellError("unavailable", sourceMessages.unreachable({ source: this.source.name, cause }));
  }
}
