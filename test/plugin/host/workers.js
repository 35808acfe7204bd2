/** Gives the page or a worker a phone's faults. It is copied into workers as text, so it refers to nothing outside. */
function addFaults({ wasm }) {
  const [opened, { open }] = [new Set(), IDBFactory.prototype];
  IDBFactory.prototype.open = function (...given) {
    const request = open.apply(this, given);
    request.addEventListener("success", () => opened.add(request.result));
    return request;
  };
  const channel = new BroadcastChannel("close-databases");
  channel.onmessage = ({ data }) => {
    if (data !== "close") return;
    for (const database of opened) database.close();
    channel.postMessage("closed");
  };
  if (wasm) return;
  const fail = function () {
    throw new RangeError("WebAssembly.Memory(): could not allocate memory");
  };
  const reject = async () => fail();
  Object.assign(WebAssembly, { Memory: fail, Instance: fail, instantiate: reject, instantiateStreaming: reject });
}

const inBrowser = new Set();

/** As iOS does in the background, this closes every connection to IndexedDB and tells nobody. */
export function closeDatabases() {
  const channel = new BroadcastChannel("close-databases");
  let waiting = inBrowser.size + 1;
  channel.postMessage("close");
  return new Promise((resolve) => (channel.onmessage = () => --waiting === 0 && resolve(channel.close())));
}

/** With `node`, a worker made from a blob runs in a Node process. The unpacker needs no Node, and is spared the cost. */
export function setUpWorkers({ workers, node, wasm }) {
  addFaults({ wasm });
  const [blobs, { createObjectURL, revokeObjectURL }] = [new Map(), URL];
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  URL.revokeObjectURL = (url) => (blobs.delete(url), revokeObjectURL(url));

  window.Worker = class extends Worker {
    constructor(url, options = {}) {
      if (!workers) throw new DOMException("Workers are not allowed.", "SecurityError");
      const script = options.name !== "Notewell unpacker" && blobs.get(String(url));
      if (!script) {
        super(url, options);
      } else if (node) {
        super("/bridge.js", { name: options.name });
        this.postMessage(script);
      } else {
        const faults = `(${addFaults})(${JSON.stringify({ wasm })});`;
        const faulty = createObjectURL(new Blob([faults, script], { type: script.type }));
        super(faulty, options);
        revokeObjectURL(faulty);
        inBrowser.add(this);
      }
    }
    terminate() {
      inBrowser.delete(this);
      super.terminate();
    }
  };
}
