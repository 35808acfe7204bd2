import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const PROGRAM = fileURLToPath(new URL("../../dist/notewell.js", import.meta.url));

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** A throwaway vault with a device home of its own, driven from outside as a user's program would. */
export class RunningVault {
  base = mkdtempSync(join(tmpdir(), "notewell-bench-"));
  root = join(this.base, "vault");

  /** Notewell's own variables apply, such as NOTEWELL_SEMANTIC=off, but no model's key does. */
  constructor(env = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("ANTHROPIC_"));
    const own = { NOTEWELL_HOME: join(this.base, "home"), NOTEWELL_VAULT: this.root };
    this.env = { ...Object.fromEntries(inherited), ...own, ...env };
    mkdirSync(this.root);
  }

  /** With its embeddings, if it has any, and without its history. */
  copyFrom(source) {
    cpSync(source, this.root, { recursive: true, filter: (file) => !/[\\/](?:\.git|\.notewell[\\/]run)$/.test(file) });
  }

  file(path) {
    return join(this.root, path);
  }

  write(path, text) {
    mkdirSync(dirname(this.file(path)), { recursive: true });
    writeFileSync(this.file(path), text);
  }

  async exec(program, args, cwd = this.root) {
    return (await promisify(execFile)(program, args, { cwd, env: this.env, maxBuffer: Infinity })).stdout;
  }

  async notewell(...args) {
    return JSON.parse(await this.exec(process.execPath, [PROGRAM, ...args, "--json"]));
  }

  git(args, cwd) {
    return this.exec("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], cwd);
  }

  /** Resolves when keywords and links can be searched. */
  async start() {
    this.daemon = spawn(process.execPath, [PROGRAM, "start"], {
      env: this.env,
      stdio: ["ignore", "ignore", "inherit"],
    });
    const cardFile = this.file(".notewell/run/daemon.json");
    await this.until(() => existsSync(cardFile));
    this.card = JSON.parse(readFileSync(cardFile, "utf8"));
    await this.until(async () => !(await this.ask("status")).indexing);
  }

  async ask(route, input = {}) {
    const headers = { Authorization: `Bearer ${this.card.token}` };
    const reply = await fetch(`${this.card.url}/v1/${route}`, { method: "POST", headers, body: JSON.stringify(input) });
    if (!reply.ok) throw new Error(`${route} answered ${reply.status}: ${await reply.text()}`);
    return reply.json();
  }

  /** Resolves with the status once every route is ready and, if given, the index holds that many notes. */
  settled(notes) {
    return this.until(async () => {
      const status = await this.ask("status");
      return !status.indexing && status.semantic !== "indexing" && status.notes === (notes ?? status.notes) && status;
    }, 250);
  }

  async until(look, everyMs = 20, withinMs = 4 * 3_600_000) {
    for (const end = Date.now() + withinMs; Date.now() < end; await setTimeout(everyMs)) {
      if (!this.isRunning) throw new Error("the daemon has ended");
      const seen = await look();
      if (seen) return seen;
    }
    throw new Error(`the daemon did not get there in ${withinMs / 1000} seconds`);
  }

  get isRunning() {
    return this.daemon?.exitCode === null && this.daemon.signalCode === null;
  }

  /** The resident memory of the daemon and its children, by `ps`, which Windows lacks. */
  async megabytes() {
    const processes = (await this.exec("ps", ["-A", "-o", "pid=,ppid=,rss="])).trim().split("\n");
    const own = processes
      .map((line) => line.trim().split(/\s+/).map(Number))
      .filter(([pid, parent]) => [pid, parent].includes(this.daemon.pid));
    return Math.round(own.reduce((sum, [, , kilobytes]) => sum + kilobytes, 0) / 1024);
  }

  async stop() {
    if (this.isRunning) await Promise.all([once(this.daemon, "close"), this.notewell("stop")]);
  }

  async remove() {
    await this.stop();
    rmSync(this.base, { recursive: true });
  }
}
