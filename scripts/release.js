// Puts the files of a release in `release/`: the plugin's three, and the package for the command line.
// usage: npm run release [-- VERSION]
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Obsidian Sync skips a larger file. */
const MAX_SCRIPT_BYTES = 5_000_000;

const root = fileURLToPath(new URL("..", import.meta.url));
const json = (name) => JSON.parse(readFileSync(join(root, name), "utf8"));
const [plugin, release] = [join(root, "dist", "plugin"), join(root, "release")];
const { version, minAppVersion } = json("manifest.json");
const [wanted = version] = process.argv.slice(2);
const { size } = statSync(join(plugin, "main.js"));

const problems = [
  wanted !== version && `manifest.json has version ${version}, not ${wanted}.`,
  json("package.json").version !== version && `package.json does not have version ${version}.`,
  json("versions.json")[version] !== minAppVersion && `versions.json does not map ${version} to ${minAppVersion}.`,
  size >= MAX_SCRIPT_BYTES && `main.js has ${size} bytes, which is too many for Obsidian Sync.`,
].filter(Boolean);
if (problems.length > 0) {
  console.error(problems.join("\n"));
  process.exit(1);
}

rmSync(release, { recursive: true, force: true });
cpSync(plugin, release, { recursive: true });
execFileSync(process.execPath, [process.env.npm_execpath, "pack", "--silent", "--pack-destination", release], {
  cwd: root,
});
for (const name of readdirSync(release)) console.log(`release/${name}  ${statSync(join(release, name)).size} bytes`);
