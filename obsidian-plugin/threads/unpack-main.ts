import { decompress } from "fzstd";
import { fromBase85 } from "./base85.js";

declare const threadPort: MessagePort;

threadPort.postMessage(null);
threadPort.onmessage = ({ data }: MessageEvent<string>) => {
  const bytes = decompress(fromBase85(data));
  threadPort.postMessage(bytes, [bytes.buffer]);
};
