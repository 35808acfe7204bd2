import { fileURLToPath } from "node:url";

/** A repository on a server, without the login, port and protocol, which differ between its clones. */
export interface ServerAddress {
  host: string;
  /** The parts of its path, such as the account and the repository's name, in lower case. */
  path: string[];
}

/** Azure DevOps and Bitbucket Server put these in the path for only one of ssh and https. */
const withoutRouting = (path: string) => path.replace(/^\/*(?:v3|scm)\/(?=[^/]+\/)/, "").replace(/\/_git\//, "/");

/** Reads a remote's address in any of git's forms. It is a server's, or a folder's on this device. */
export function readAddress(given: string): ServerAddress | { folder: string } | undefined {
  // A remote helper's name, as in `gcrypt::`, says only how the repository is reached.
  const address = given.trim().replace(/^\w[\w+.-]*::/, "");
  try {
    if (/^file:\/\//i.test(address)) return { folder: fileURLToPath(address) };
    const [, host, path] =
      /^[a-z][\w+.-]*:\/\/(?:[^/]*@|[^/:]*:(?!\d*\/)[^@]*@)?(\[[^\]]+\]|[^/:]+)(?::\d*)?([^?#]*)/i.exec(address) ??
      /^(?![a-z]:[\\/])(?:[^/\\]*@)?(\[[^\]]+\]|[^/\\:]+):(.*)$/i.exec(address) ??
      [];
    if (host === undefined) return address === "" ? undefined : { folder: address };
    const parts = withoutRouting(decodeURIComponent(path!).normalize("NFC").toLowerCase())
      .replace(/\.git\/*$/, "")
      .split("/")
      .filter((part) => part !== "" && part !== "~");
    return { host: host.toLowerCase().replace(/^(?:www|ssh|altssh)\.|\.$/g, ""), path: parts };
  } catch {
    return undefined;
  }
}

/**
 * The address of the remote that a repository is known by: `origin`, else `upstream`, else the first. The file is read
 * as text, so nothing that it names is run or included.
 */
export function mainRemoteIn(config: string): string | undefined {
  const remotes = new Map<string, string>();
  let remote: string | undefined;
  for (const line of config.split("\n").map((each) => each.trim())) {
    const [header, section] = /^\[([^\]]*)\]/.exec(line) ?? [""];
    if (section !== undefined) remote = /^remote(?:\s+"|\.)([^"]+)/i.exec(section)?.[1];
    const value = /^\s*url\s*=\s*((?:"(?:\\.|[^"\\])*"|\\.|[^"\\#;])*)/i.exec(line.slice(header.length))?.[1];
    if (remote && value && !remotes.has(remote)) remotes.set(remote, value.replace(/\\(.)|"/g, "$1").trim());
  }
  return remotes.get("origin") ?? remotes.get("upstream") ?? [...remotes.values()][0];
}
