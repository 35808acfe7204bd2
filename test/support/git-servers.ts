import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";

async function listening(server) {
  // A client that was busy for seconds could otherwise reuse a connection just as it is closed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections?.());
  return `127.0.0.1:${server.address().port}`;
}

/**
 * A real `git daemon`, started for each connection. `line.cutsAfter` drops it once the client has sent that many bytes,
 * and `line.losesReply` once a push has gone in but before the client hears so.
 */
export async function gitDaemon(remote) {
  const line = { isDown: false, cutsAfter: Infinity, losesReply: false };
  const args = [
    "daemon",
    "--inetd",
    "--export-all",
    "--enable=receive-pack",
    "--log-destination=none",
    `--base-path=${remote.base}`,
  ];
  const host = await listening(
    createServer({ allowHalfOpen: true }, (socket) => {
      socket.on("error", () => undefined);
      if (line.isDown) return void socket.destroy();
      const daemon = spawn("git", args, { env: remote.env, stdio: ["pipe", "pipe", "ignore"] });
      let received = 0;
      daemon.stdin.on("error", () => undefined);
      socket.on("data", (bytes) =>
        (received += bytes.length) > line.cutsAfter ? socket.destroy() : daemon.stdin.write(bytes),
      );
      for (const event of ["end", "close"]) socket.on(event, () => daemon.stdin.end());
      daemon.stdout.on("data", (bytes) =>
        line.losesReply && bytes.includes("unpack ok") ? socket.destroy() : socket.write(bytes),
      );
      daemon.on("close", () => socket.end());
    }),
  );
  return { address: `git://${host}/remote.git`, line };
}

/** Git's own HTTP backend. With `login` set, as `name:password`, it wants that. `speaksV2` off makes it an old server. */
export async function gitOverHttp(remote) {
  const door = { login: undefined, speaksV2: true, isDown: false };
  const host = await listening(
    createHttpServer(async (request, response) => {
      if (door.isDown) return void request.socket.destroy();
      if (door.login && request.headers.authorization !== `Basic ${btoa(door.login)}`) {
        return void response.writeHead(401, { "WWW-Authenticate": "Basic" }).end();
      }
      const [path, query = ""] = request.url.split("?");
      const env = {
        ...remote.env,
        GIT_PROJECT_ROOT: remote.base,
        GIT_HTTP_EXPORT_ALL: "1",
        REMOTE_USER: "writer",
        REQUEST_METHOD: request.method,
        PATH_INFO: path,
        QUERY_STRING: query,
        CONTENT_TYPE: request.headers["content-type"] ?? "",
        GIT_PROTOCOL: (door.speaksV2 && request.headers["git-protocol"]) || "",
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"] ?? "",
      };
      const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
      request.pipe(backend.stdin.on("error", () => undefined));
      const output = Buffer.concat(await backend.stdout.toArray());
      const gap = output.indexOf("\r\n\r\n");
      const headers = Object.fromEntries(
        output
          .toString("latin1", 0, gap)
          .split("\r\n")
          .map((header) => header.split(": ")),
      );
      response.writeHead(parseInt(headers.Status ?? "200"), headers).end(output.subarray(gap + 4));
    }),
  );
  return { address: `http://${host}/remote.git`, door };
}

/** A `Send` that works as Obsidian's does, for loopback servers. */
export async function sendByFetch({ url, method, headers, body }) {
  const reply = await fetch(url, { method, headers, body });
  const bytes = new Uint8Array(await reply.arrayBuffer());
  return { status: reply.status, headers: Object.fromEntries(reply.headers), body: bytes };
}
