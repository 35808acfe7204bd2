import type { DisplayText } from "../../core/i18n.js";
import type { Connection } from "../../kernel/model/connection.js";

export interface ServerRequest {
  method: "GET" | "POST";
  headers: Record<string, string>;
  body?: string | undefined;
  signal?: AbortSignal | undefined;
  /** Called once the server may have seen the request. A call that never gets that far costs nothing. */
  onSent?: () => void;
  /** Called with the reply's status, if that is known before its body is. */
  onStatus?: (status: number) => void;
}

/** How a device reaches a model's server. */
export interface ModelNetwork {
  request(url: string, request: ServerRequest): Promise<{ status: number; headers: [string, string][]; text: string }>;
  /** Why `request` failed. */
  causeOf(error: unknown): DisplayText;
  /** Whether the address is written like one on the user's own network. */
  isNearby(url: string): boolean;
}

/** Where a device keeps its connection, key included. */
export interface ConnectionStore {
  /** Throws if what is saved is damaged. */
  read(): Connection | undefined;
  save(next: Connection): Promise<void> | void;
}

export interface ModelHost {
  network: ModelNetwork;
  store: ConnectionStore;
}

/** The variables that may hold a key. The plugin has none. */
export type Variables = Record<string, string | undefined>;
