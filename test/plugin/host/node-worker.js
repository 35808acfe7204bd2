// A process that stands in for a Web Worker in Electron, which has Node's modules and a browser's globals.
import "fake-indexeddb/auto";
import childProcess from "node:child_process";
import { createRequire, isBuiltin } from "node:module";
import { Socket } from "node:net";
import streams from "node:stream";
import { runInThisContext } from "node:vm";
import threads from "node:worker_threads";
import { fetchWithCors, isLoopback } from "./network.js";
import { decode, encode } from "./wire.js";

const send = process.send.bind(process);
const events = new EventTarget();
const load = createRequire(import.meta.url);
const refuse = (message) =>
  function () {
    throw new Error(message);
  };

/** A browser's timer is a number, and has no `unref`. */
function browserTimers() {
  const [timers, cancel] = [new Map(), clearTimeout];
  let lastId = 0;
  const starter =
    (start, repeats) =>
    (action, ms, ...given) => {
      const id = ++lastId;
      const run = () => (repeats || timers.delete(id), action(...given));
      timers.set(id, start(run, ms));
      return id;
    };
  const clear = (id) => (cancel(timers.get(id)), void timers.delete(id));
  return {
    setTimeout: starter(setTimeout, false),
    setInterval: starter(setInterval, true),
    clearTimeout: clear,
    clearInterval: clear,
  };
}

/** The browser's streams lack the hidden fields that Node's `finished` reads. */
class BrowserStream extends ReadableStream {}
const { finished } = streams;
streams.finished = (stream, ...given) =>
  stream instanceof BrowserStream
    ? refuse("Cannot read properties of undefined (reading 'promise')")()
    : finished(stream, ...given);

/** The plugin directory frowns on code that is made from text, even where the attempt is caught. */
const reportCodeFromText = () => send({ uncaught: new Error("Function() was called").stack });

const { timeOrigin } = performance;
const scope = {
  ...browserTimers(),
  self: globalThis,
  WorkerGlobalScope: class {},
  location: new URL("blob:app://obsidian.md/worker"),
  navigator: { hardwareConcurrency: 2, language: "en", userAgent: "Mozilla/5.0 obsidian Chrome Electron" },
  performance: { timeOrigin, now: performance.now.bind(performance), mark() {}, measure() {} },
  fetch: fetchWithCors,
  ReadableStream: BrowserStream,
  Function: new Proxy(Function, { construct: (made, given) => (reportCodeFromText(), new made(...given)) }),
  require: (name) => (isBuiltin(name) ? load(name) : refuse(`Cannot find module '${name}'`)()),
  onmessage: null,
  postMessage(message, options) {
    const transfer = Array.isArray(options) ? options : options?.transfer;
    send({ frame: encode({ data: structuredClone(message, { transfer }) }) });
  },
  addEventListener: events.addEventListener.bind(events),
  removeEventListener: events.removeEventListener.bind(events),
  close: () => process.exit(),
};
for (const [name, value] of Object.entries(scope)) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}
threads.Worker = refuse("The V8 platform used by this instance of Node does not support creating Workers");
childProcess.fork = refuse("The app's program cannot be run as Node.");
Object.assign(process, { type: "worker", send: undefined });
Object.defineProperty(process.versions, "electron", { value: "39.0.0" });

// Only a test that asks for the embedding model may reach beyond this machine.
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...given) {
  const [first, second] = given.flat();
  const host = typeof first === "object" ? first.host : typeof second === "string" && second;
  if (!host || isLoopback(host) || process.env.NOTEWELL_SEMANTIC === "on") return connect.apply(this, given);
  process.nextTick(() => this.destroy(new Error(`The plugin asked for ${host}`)));
  return Object.assign(this, { connecting: true });
};

// A worker outlives its own errors.
process.on("uncaughtException", (error) => send({ uncaught: error.stack, frame: encode({ error: error.message }) }));
process.on("unhandledRejection", (error) => send({ uncaught: error?.stack ?? String(error) }));
process.on("disconnect", () => process.exit());
process.on("message", (frame) => {
  const { source, name, data } = decode(frame);
  if (source !== undefined) return void runInThisContext(source, { filename: (globalThis.name = name) });
  const event = new MessageEvent("message", { data });
  globalThis.onmessage?.(event);
  events.dispatchEvent(event);
});
