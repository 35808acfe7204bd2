import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { DEFAULT_INHERITED_ENV_VARS } from "@modelcontextprotocol/client/stdio";
import crossSpawn from "cross-spawn";
import { sentences } from "../../../core/i18n.js";
import { redact } from "../../../core/safety/secrets.js";
import { within } from "../../../kernel/within.js";
import type { Device } from "../../../node/disk/device.js";
import { visibleLine } from "../exact-text.js";
import type { Server } from "../settings.js";
import type { Line, Watcher } from "./line.js";
import { serverMessages as messages } from "./messages.js";
import { tokenRemover } from "./tokens.js";

const IS_WINDOWS = process.platform === "win32";
/** A well-behaved server exits once its input closes. */
const GOODBYE_MS = 150;
const GRACE_MS = 500;
const KEPT_STDERR = 20_000;

/** Waits for its input to close, which happens however Notewell ends, and then ends the process group in `$1`. */
const WATCHDOG = 'read -r _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

function environmentOf({ env, secrets, path }: Server, own: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.fromEntries(DEFAULT_INHERITED_ENV_VARS.map((name) => [name, own[name]]));
  return { ...inherited, PATH: [path, own.PATH].filter(Boolean).join(delimiter), ...env, ...secrets };
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already gone.
  }
}

/** A server may be a grandchild, as it is under npx, so the whole tree is ended. */
async function endTree(child: ChildProcess, pid: number, closed: Promise<unknown>): Promise<void> {
  if (IS_WINDOWS) {
    // The tree can only be found while its root lives, so there is no gentler first step.
    if (child.exitCode !== null) return;
    await once(spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }), "close").catch(() => null);
    return;
  }
  child.stdin?.end();
  await within(GOODBYE_MS, closed);
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    signalGroup(pid, signal);
    await within(GRACE_MS, closed);
  }
}

/** Runs a server as a process. The SDK's own transport is not used, because it ends only the process that it started. */
export function processLine(server: Server, device: Device, watcher: Watcher): Line {
  const { name, command: [program = "", ...args] = [] } = server;
  const cwd = join(device.home, "tools", "servers", name);
  mkdirSync(cwd, { recursive: true });
  // cross-spawn can start a .cmd file, which is what npx is on Windows.
  const env = environmentOf(server, device.env);
  const child = crossSpawn(program, args, { cwd, env, detached: !IS_WINDOWS, windowsHide: true });
  const { pid } = child;
  const closed = new Promise((resolve) => child.once("close", resolve));
  const watchdog =
    pid === undefined || IS_WINDOWS
      ? undefined
      : spawn("/bin/sh", ["-c", WATCHDOG, "sh", String(pid)], {
          ...{ cwd, env: { PATH: env.PATH }, detached: true },
          stdio: ["pipe", "ignore", "ignore"],
        }).on("error", () => undefined);

  let stderr = "";
  child.stderr?.on("data", (chunk: Buffer) => {
    if (watcher.admit(chunk)) stderr = (stderr + chunk.toString()).slice(-KEPT_STDERR);
  });
  child.stdin?.on("error", () => undefined);
  child.on("error", (error: NodeJS.ErrnoException) =>
    watcher.fail(
      error.code === "ENOENT" ? messages.notFound({ name, program }) : messages.failed({ name, cause: error.message }),
    ),
  );
  child.on("exit", (code, signal) => {
    // Its last output may still be on the way, but a grandchild can keep the pipes open for ever.
    void within(GRACE_MS, closed).then(() => {
      const text = visibleLine(redact(tokenRemover(server)(stderr)).trim().slice(-400));
      watcher.fail(
        sentences(messages.exited({ name, status: signal ?? `exit ${code}` }), text && messages.lastWords({ text })),
      );
    });
  });

  const buffer = new ReadBuffer();
  const transport: Transport = {
    start: () => Promise.resolve(),
    send: (message) => Promise.resolve(void child.stdin?.write(serializeMessage(message))),
    close: () => Promise.resolve(transport.onclose?.()),
  };
  child.stdout?.on("data", (chunk: Buffer) => {
    if (!watcher.admit(chunk)) return;
    for (let isAppended = false; ; isAppended = true) {
      try {
        if (!isAppended) buffer.append(chunk);
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Some servers log to standard output. Such a line is skipped.
      }
    }
  });

  return {
    transport,
    async end() {
      if (pid !== undefined) await endTree(child, pid, closed);
      watchdog?.kill("SIGKILL");
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
    },
  };
}
