import { defineMessages } from "../../core/i18n.js";

export const embedMessages = defineMessages("embed", {
  stopped: ["it was stopped", "已被停止"],
  killed: ["its process ended with {signal}", "其进程因 {signal} 而结束"],
  exited: ["its process ended with code {code}", "其进程已结束，退出码为 {code}"],
  noRuntime: ["its WebAssembly runtime could not start ({cause})", "其 WebAssembly 运行时无法启动（{cause}）"],
  noSession: ["it could not be loaded, perhaps for lack of memory ({cause})", "无法加载它，可能是内存不足（{cause}）"],
  badName: [
    "it is neither a folder nor a hub name like owner/model",
    "它既不是文件夹，也不是 owner/model 形式的模型名称",
  ],
  filesGone: ["its files have gone from the cache", "其文件已不在缓存中"],
  missingFile: ["it has no {file}", "它缺少 {file}"],
  noWeights: [
    "it has neither an ONNX export nor model.safetensors",
    "它既没有 ONNX 导出文件，也没有 model.safetensors",
  ],
  missingTensor: ["the weights hold no tensor named {name}", "权重中没有名为 {name} 的张量"],
  unsupportedType: [
    "weights of type {dtype} are not supported; use an ONNX export of the model",
    "不支持 {dtype} 类型的权重；请使用该模型的 ONNX 导出文件",
  ],
  unsupportedModel: [
    "only BERT and ModernBERT weights can be converted; use an ONNX export",
    "只能转换 BERT 和 ModernBERT 的权重；请使用 ONNX 导出文件",
  ],
  downloadFailed: [
    "{file} could not be downloaded from {hub} ({cause}). If you cannot reach it from here, set HF_ENDPOINT to a mirror or HTTPS_PROXY to a proxy",
    "无法从 {hub} 下载 {file}（{cause}）。如果本机无法访问该地址，请将 HF_ENDPOINT 设为镜像，或将 HTTPS_PROXY 设为代理",
  ],
  stalled: ["no answer for a minute", "一分钟内没有响应"],
  changedMeanwhile: ["it changed while it was being fetched", "文件在下载过程中发生了变化"],
  badChecksum: ["it does not match its checksum", "文件与校验和不符"],
  notAsPublished: ["{file} is not the file that was published", "{file} 与发布的文件不一致"],
  tooManyRedirects: ["it redirects too often", "重定向次数过多"],
});
