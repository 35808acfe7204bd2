export interface WebRequest {
  url: string;
  method: "GET" | "POST";
  headers: Record<string, string>;
  body?: Uint8Array | undefined;
}

export interface WebReply {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Uint8Array;
}

/**
 * One request as Obsidian makes it: the whole reply is held in memory, redirects are followed, and a request that has
 * begun cannot be stopped. So it is only for addresses that the user gave. It rejects if there is no reply.
 */
export type Send = (request: WebRequest) => Promise<WebReply>;
