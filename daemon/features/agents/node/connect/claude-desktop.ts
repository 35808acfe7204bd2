import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const FILE = "claude_desktop_config.json";

/** The settings file that Claude Desktop reads. */
export function claudeDesktopSettings(home: string, env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string {
  if (platform === "darwin") return join(home, "Library", "Application Support", "Claude", FILE);
  if (platform !== "win32") return join(env.XDG_CONFIG_HOME || join(home, ".config"), "Claude", FILE);
  // Windows gives a packaged app a private copy of the roaming folder, and a file there hides the usual one.
  const packages = join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "Packages");
  const packaged = (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith("Claude_"))
    .map((name) => join(packages, name, "LocalCache", "Roaming", "Claude", FILE));
  const usual = join(env.APPDATA || join(home, "AppData", "Roaming"), "Claude", FILE);
  return packaged.find((file) => existsSync(dirname(file))) ?? usual;
}
