// UNFINISHED
import type { Remote, RemoteOptions } from "./remote.js";

export { httpAddressOf, requireAddressToSave, requireHttpAddress } from "./address.js";
export { RemoteFailure, type RemoteFailureKind, UnfilteredServer } from "./failure.js";
export { LARGE_BLOB_BYTES, type Remote, type RemoteOptions, type RemoteRefs } from "./remote.js";

/** Sends nothing yet. It throws a `RemoteFailure` for an address that is not a web address. */
export function openRemote(_options: RemoteOptions): Remote {
  throw new Error("unfinished");
}
