import { isId } from "../objects/ids.js";
import { type Advertisement, readAdvertisement, refsIn } from "./advertisement.js";
import { cutShort } from "./failure.js";
import type { GitHttp } from "./http.js";
import { DELIMITER, FLUSH, type Line, packetsOf, wholeLines } from "./packets.js";
import type { RemoteRefs } from "./remote.js";

export interface PackRequest {
  wants: string[];
  /** The server leaves these out, with all that they lead to. Git takes trees and blobs here as well as commits. */
  haves?: string[];
  shallows?: string[];
  depth?: number;
  /** The depth counts from the commits in `shallows`. */
  isRelative?: boolean;
  /** A server with no filters is not sent it. */
  filter?: string;
  /** The pack may hold deltas from objects that `haves` lead to. */
  isThin?: boolean;
}

export interface PackReply {
  pack: Uint8Array;
  /** The commits whose parents were left out, and those whose parents have now come. */
  shallow: string[];
  unshallow: string[];
}

const each = (word: string, ids: string[] = []) => ids.map((id) => `${word} ${id}`);
const idsAfter = (word: string, lines: string[]) =>
  lines.flatMap((line) => (line.startsWith(`${word} `) ? line.slice(word.length + 1) : [])).filter(isId);

/** The side of a server that is fetched from, in protocol v2 or the original one. */
export class UploadPack {
  private advertised: Advertisement | undefined;

  constructor(private readonly http: GitHttp) {}

  async hasFilters(): Promise<boolean> {
    return (await this.server()).capabilities.has("fetch=filter");
  }

  async listRefs(): Promise<RemoteRefs> {
    if (!this.advertised?.isV2) this.advertised = undefined;
    const { isV2, capabilities, refs } = await this.server();
    const unborn = capabilities.has("ls-refs=unborn") ? ["unborn"] : [];
    const asking: Line[] = ["command=ls-refs", DELIMITER, "symrefs", ...unborn];
    asking.push("ref-prefix HEAD", "ref-prefix refs/heads/", FLUSH);
    const lines = isV2 ? wholeLines(await this.post(asking)) : [...capabilities];
    return {
      branches: new Map([...(isV2 ? refsIn(lines) : refs)].filter(([name]) => name.startsWith("refs/heads/"))),
      defaultBranch: /(?: HEAD symref-target|^symref=HEAD):(refs\/heads\/\S+)/m.exec(lines.join("\n"))?.[1],
    };
  }

  async pack(request: PackRequest): Promise<PackReply> {
    const reply = await this.ask(request, true);
    if (reply.pack.length === 0) throw cutShort();
    return reply;
  }

  /** Undefined if what is wanted does not build on one of the `haves`, so that its whole history would come. */
  async packIfRelated(request: PackRequest): Promise<PackReply | undefined> {
    if (!request.haves?.length) return undefined;
    const reply = await this.ask(request, false);
    if (reply.pack.length > 0) return reply;
    return reply.hasCommon && !this.advertised?.isV2 ? this.pack(request) : undefined;
  }

  private async server(): Promise<Advertisement> {
    return (this.advertised ??= readAdvertisement(await this.http.advertisement("git-upload-pack")));
  }

  private post(lines: Line[]) {
    return this.http.post("git-upload-pack", packetsOf(lines));
  }

  private async ask(request: PackRequest, isDone: boolean): Promise<PackReply & { hasCommon: boolean }> {
    const { isV2, capabilities } = await this.server();
    const { wants, depth, filter, isRelative, isThin } = request;
    const flags = ["ofs-delta", "no-progress"];
    if (isThin) flags.push("thin-pack");
    if (isRelative) flags.push("deepen-relative");
    const limits = [...each("shallow", request.shallows), ...(depth ? [`deepen ${depth}`] : [])];
    if (filter && (await this.hasFilters())) limits.push(`filter ${filter}`);
    const [[first, ...others], haves] = [each("want", wants), each("have", request.haves)];
    const agreed = [...flags, "side-band-64k", "shallow"].filter((flag) => capabilities.has(flag));
    const done = isDone ? ["done"] : [];
    const { lines, data } = await this.post(
      isV2
        ? ["command=fetch", DELIMITER, ...flags, first!, ...others, ...limits, ...haves, ...done, FLUSH]
        : [[first, ...agreed].join(" "), ...others, ...limits, FLUSH, ...haves, isDone ? "done" : FLUSH],
    );
    return {
      pack: data,
      shallow: idsAfter("shallow", lines),
      unshallow: idsAfter("unshallow", lines),
      hasCommon: lines.some((line) => line.startsWith("ACK ")),
    };
  }
}
