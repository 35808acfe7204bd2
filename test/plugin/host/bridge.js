// A real worker that passes messages between the page and a Node process, so that the page does not pay for encoding them.
import { decode, encode } from "./wire.js";

const socket = new WebSocket(`ws://${location.host}/worker?name=${encodeURIComponent(self.name)}`);
socket.binaryType = "arraybuffer";
socket.onmessage = (event) => {
  const { data, error } = decode(new Uint8Array(event.data));
  if (error === undefined) postMessage(data);
  else reportError(new Error(error));
};

let sent = new Promise((resolve) => (socket.onopen = resolve));
const send = (message) => (sent = sent.then(message).then((ready) => socket.send(encode(ready))));
self.onmessage = ({ data: script }) => {
  send(async () => ({ name: self.name, source: await script.text() }));
  self.onmessage = ({ data }) => send(() => ({ data }));
};
