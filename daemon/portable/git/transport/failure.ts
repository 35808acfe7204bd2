import { NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { remoteMessages } from "./messages.js";

/** `moved` means that another device pushed first, and `address` that the address cannot be used as it is. */
export type RemoteFailureKind =
  "sign-in" | "unreachable" | "moved" | "refused" | "not-git" | "address" | "unfiltered" | "disk";

/** The detail fits inside a sentence, and holds neither the address nor the token. */
export class RemoteFailure extends NotewellError {
  constructor(
    readonly kind: RemoteFailureKind,
    detail: DisplayText,
  ) {
    super(kind === "address" ? "invalid" : "unavailable", detail);
  }
}

/** The server cannot leave out large files, so the user is asked before anything is fetched. */
export class UnfilteredServer extends RemoteFailure {
  constructor(readonly estimatedBytes: number | undefined) {
    super(
      "unfiltered",
      estimatedBytes === undefined
        ? remoteMessages.unfiltered()
        : remoteMessages.unfilteredWithSize({ megabytes: Math.ceil(estimatedBytes / 1e6) }),
    );
  }
}

export const cutShort = () => new RemoteFailure("unreachable", remoteMessages.cutShort());
export const moved = () => new RemoteFailure("moved", remoteMessages.moved());
