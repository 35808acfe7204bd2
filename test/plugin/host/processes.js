import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("node-worker.js", import.meta.url));

export function withoutGit(env) {
  const lacksGit = (folder) => !["git", "git.exe"].some((name) => existsSync(join(folder, name)));
  // With an empty PATH, the system would look in its usual folders.
  const narrowed = (path) => [env.HOME, ...path.split(delimiter).filter(lacksGit)].join(delimiter);
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, /^path$/i.test(name) ? narrowed(value) : value]),
  );
}

/** The processes behind a desktop page's workers. Each lives as long as its socket to the page. */
export class Processes {
  running = new Set();

  constructor(errors) {
    this.errors = errors;
  }

  start(socket, name, env) {
    const stdio = ["ignore", "inherit", "inherit", "ipc"];
    const child = fork(PROGRAM, { env, cwd: env.HOME, execArgv: [], serialization: "advanced", stdio });
    this.running.add(Object.assign(child, { name }));
    child.on("exit", () => this.running.delete(child));
    child.on("message", ({ frame, uncaught }) => {
      if (uncaught) this.errors.push(`In ${name}: ${uncaught}`);
      if (frame) socket.send(frame);
    });
    socket.on("message", (frame) => child.send(frame, () => undefined));
    socket.on("close", () => child.kill("SIGKILL"));
  }

  kill() {
    return Promise.all([...this.running].map((child) => (child.kill("SIGKILL"), once(child, "exit"))));
  }
}
