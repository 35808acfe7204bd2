// The page's way to the server, which does what the app's native half does.
import { Events } from "obsidian-test-mocks/obsidian";
import { decode, encode } from "./wire.js";

const socket = new WebSocket(`ws://${location.host}/page`);
const opened = new Promise((resolve) => (socket.onopen = resolve));
const waiting = new Map();
let lastId = 0;

/** It triggers "changed" with a visible file's entry, and "renamed" with two paths. */
export const disk = new Events();

socket.binaryType = "arraybuffer";
socket.onmessage = ({ data }) => {
  const { event, id, output, problem } = decode(new Uint8Array(data));
  if (event) return disk.trigger(...event);
  const { resolve, reject } = waiting.get(id);
  waiting.delete(id);
  if (problem) reject(new Error(problem));
  else resolve(output);
};

export async function call(name, ...input) {
  const id = ++lastId;
  const frame = encode({ id, name, input });
  await opened;
  socket.send(frame);
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** The whole reply comes at once, after any redirects, and nothing can cancel it. */
export function requestUrl(given) {
  const request = typeof given === "string" ? { url: given } : given;
  if (ArrayBuffer.isView(request.body)) throw new TypeError("The body must be a string or an ArrayBuffer.");
  const answer = call("request", request).then(({ status, headers, bytes }) => {
    if (status >= 400 && request.throw !== false) {
      throw Object.assign(new Error(`Request failed, status ${status}`), { status, headers });
    }
    return {
      status,
      headers,
      arrayBuffer: bytes.buffer,
      get text() {
        return new TextDecoder().decode(bytes);
      },
      get json() {
        return JSON.parse(this.text);
      },
    };
  });
  for (const name of ["arrayBuffer", "text", "json"]) {
    Object.defineProperty(answer, name, { get: () => answer.then((reply) => reply[name]) });
  }
  return answer;
}
