import { isId, NO_COMMIT } from "../objects/ids.js";
import { cutShort, RemoteFailure } from "./failure.js";
import { remoteMessages } from "./messages.js";

/** What a server first says of itself. In protocol v2 it lists its refs only when asked. */
export interface Advertisement {
  isV2: boolean;
  /** In protocol v2, a command's features are among them, as `fetch=filter`. */
  capabilities: Set<string>;
  refs: Map<string, string>;
}

export function refsIn(lines: string[]): Map<string, string> {
  const refs = new Map<string, string>();
  for (const line of lines) {
    const [id = "", name] = line.split(/[ \0]/);
    if (name && isId(id) && id !== NO_COMMIT) refs.set(name, id);
  }
  return refs;
}

export function readAdvertisement(lines: string[]): Advertisement {
  const isV2 = lines[0] === "version 2";
  const features = (line: string) => {
    const [name, values = ""] = line.split("=");
    return [name!, ...values.split(" ").map((value) => `${name}=${value}`)];
  };
  const first = lines.find((line) => line.includes("\0"));
  const capabilities = new Set(isV2 ? lines.flatMap(features) : first?.split("\0")[1]!.split(" "));
  if (capabilities.has("object-format=sha256")) throw new RemoteFailure("refused", remoteMessages.otherHash());
  if (isV2 && !capabilities.has("fetch")) throw cutShort();
  return { isV2, capabilities, refs: refsIn(isV2 ? [] : lines) };
}
