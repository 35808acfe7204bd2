// Makes a checkout runnable: installs the locked dependencies if they are missing or stale, then builds.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "./build.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const json = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));

function isInstalled() {
  const { dependencies, devDependencies } = json("package.json");
  const locked = json("package-lock.json").packages;
  return Object.keys({ ...dependencies, ...devDependencies }).every((name) => {
    const folder = `node_modules/${name}`;
    return (
      existsSync(join(root, folder, "package.json")) && json(folder, "package.json").version === locked[folder]?.version
    );
  });
}

function install() {
  console.error("Installing dependencies…");
  // A global install from a git URL passes its own settings down, and they would send this install elsewhere.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_config_(global|location|prefix|omit|allow_scripts)$/i.test(name),
    ),
  );
  const args = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  const npm = process.env.npm_execpath;
  const [command, ...rest] = npm?.endsWith("npm-cli.js") ? [process.execPath, npm, ...args] : ["npm", ...args];
  const shell = command === "npm" && process.platform === "win32";
  const { status } = spawnSync(command, rest, { cwd: root, env, shell, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (!isInstalled()) install();
await build(root);
