import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { Webhook } from "standardwebhooks";
import type { Deliveries } from "../deliveries.js";
import { isWanted } from "../event-rules.js";
import { Webhooks } from "../webhooks.js";

const FORM = /^[\w.%-]+=[^\s&]*(?:&[\w.%-]+=[^\s&]*)*$/;

export type Receipt = "queued" | "repeated" | "ping" | "ignored" | "unsigned" | "full";
type Headers = Record<string, string | string[] | undefined>;

const hashOf = (...parts: (string | Buffer)[]) =>
  parts
    .reduce((hash, part) => hash.update(part).update("\0"), createHash("sha256"))
    .digest("hex")
    .slice(0, 24);

/** Returns the values that identify a delivery, or nothing if its signature is invalid. */
function verifiedIds(secret: string, headers: Headers, body: Buffer): (string | Buffer)[] | undefined {
  const header = (name: string) => String(headers[name] ?? "");
  if (header("webhook-signature")) {
    const signed = Object.fromEntries(
      ["id", "timestamp", "signature"].map((name) => [`webhook-${name}`, header(`webhook-${name}`)]),
    );
    try {
      new Webhook(secret).verify(body, signed, { jsonParse: false });
      return [header("webhook-id")];
    } catch {
      return undefined;
    }
  }
  const wanted = Buffer.from(`sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
  const given = Buffer.from(header("x-hub-signature-256"));
  // GitHub signs neither the id nor a time, so the same body under a new id is a replay.
  const ids = [body, header("x-github-delivery")].filter((name) => name !== "");
  return given.length === wanted.length && timingSafeEqual(given, wanted) ? ids : undefined;
}

/**
 * GitHub can send its JSON as the form field `payload`, and a phone shortcut its words as `text`. Any other body stays
 * as it came, because curl labels every body as a form.
 */
function textOf(headers: Headers, body: Buffer): string {
  const text = body.toString();
  const isForm = /^application\/x-www-form-urlencoded/i.test(String(headers["content-type"])) && FORM.test(text);
  const fields = new URLSearchParams(isForm ? text : "");
  if (/^\s*[{[]/.test(fields.get("payload") ?? "")) return fields.get("payload")!;
  return fields.has("text") ? JSON.stringify(Object.fromEntries(fields)) : text;
}

/** A delivery is on disk before it is acknowledged. A skill with no webhook gets the same answer as a wrong signature. */
export async function receive(
  { webhooks, deliveries }: { webhooks: Webhooks; deliveries: Deliveries },
  skill: string,
  headers: Headers,
  body: Buffer,
): Promise<Receipt> {
  const { secrets } = webhooks.read();
  const keys = (Object.hasOwn(secrets, skill) ? verifiedIds(secrets[skill]!, headers, body) : undefined)?.map((name) =>
    hashOf(skill, name),
  );
  if (!keys) return "unsigned";
  if (headers["x-github-event"] === "ping") return "ping";
  const [rules, text] = [webhooks.rulesOf(skill), textOf(headers, body)];
  return isWanted(rules, text) ? deliveries.add(skill, keys, text, rules.parameters) : "ignored";
}
