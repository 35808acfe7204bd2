import { joinBytes, NO_COMMIT } from "../objects/ids.js";
import { type Advertisement, readAdvertisement } from "./advertisement.js";
import { cutShort, moved, RemoteFailure } from "./failure.js";
import type { GitHttp } from "./http.js";
import { remoteMessages } from "./messages.js";
import { FLUSH, packetsOf, readPackets } from "./packets.js";

const advertisementOf = async (http: GitHttp) => readAdvertisement(await http.advertisement("git-receive-pack"));

/** The side of a server that is pushed to. */
export class ReceivePack {
  private constructor(
    private readonly http: GitHttp,
    private readonly server: Advertisement,
  ) {}

  static async open(http: GitHttp): Promise<ReceivePack> {
    return new ReceivePack(http, await advertisementOf(http));
  }

  /** As the server listed them, with our own updates since. */
  get refs(): ReadonlyMap<string, string> {
    return this.server.refs;
  }

  /** Moves or deletes a ref, if it is still where we last saw it. `shallows` are the sent commits that lack parents. */
  async update(ref: string, to: string | undefined, pack: Uint8Array = new Uint8Array(), shallows: string[] = []) {
    const { refs, capabilities } = this.server;
    const from = refs.get(ref);
    const flags = ["report-status", ...["side-band-64k", "quiet"].filter((flag) => capabilities.has(flag))];
    const command = `${from ?? NO_COMMIT} ${to ?? NO_COMMIT} ${ref}\0 ${flags.join(" ")}`;
    const commands = packetsOf([...shallows.map((id) => `shallow ${id}`), command, FLUSH]);
    const reply = await this.http.post("git-receive-pack", joinBytes([commands, pack]));
    const report = [...reply.lines, ...readPackets(reply.data).lines];
    if (report.includes("unpack ok") && report.includes(`ok ${ref}`)) {
      return void (to ? refs.set(ref, to) : refs.delete(ref));
    }
    const reasons = report.flatMap((line) => /^(?:ng \S+|unpack(?! ok$)) (.*)/.exec(line)?.[1] ?? []).join(", ");
    if (!reasons) throw cutShort();
    // Each server words a lost race in its own way, so the ref itself is looked at.
    if ((await advertisementOf(this.http)).refs.get(ref) !== from) throw moved();
    const lacksHistory = /shallow update not allowed|missing necessary objects/.test(reasons);
    const said = this.http.quote(reply.remarks.trim() ? `${reasons}: ${reply.remarks}` : reasons);
    throw new RemoteFailure("refused", lacksHistory ? remoteMessages.lacksHistory() : said);
  }
}
