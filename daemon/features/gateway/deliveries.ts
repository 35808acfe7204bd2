import * as z from "zod";
import { redact } from "../../core/safety/secrets.js";
import { pathOfRun } from "../../core/skills/saved-run.js";
import { requireRepository } from "../../kernel/ports/history.js";
import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { StateFile } from "../../kernel/ports/state.js";
import type { Task } from "../../kernel/scheduling/scheduler.js";
import type { SkillsService } from "../skills/index.js";
import { type EventRules, eventRules } from "./event-rules.js";

const MAX = { queued: 100, known: 50_000 };

const delivery = z.object({
  key: z.string(),
  skill: z.string(),
  at: z.number(),
  payload: z.string(),
  mapped: eventRules.shape.parameters,
});
/** Both lists are in one file, so that a delivery is never known without having been queued. */
const saved = z.object({ known: z.array(z.string()).default([]), queued: z.array(delivery).default([]) });

interface DeliveryDeps extends Pick<Adapters, "now" | "history" | "state">, Pick<Kernel, "openView"> {
  skills: Pick<SkillsService, "runUnattended">;
}

/** The webhook requests whose signatures were valid, and whose skills have yet to run. */
export class Deliveries {
  private readonly file: StateFile<z.infer<typeof saved>>;

  constructor(private readonly deps: DeliveryDeps) {
    this.file = deps.state.open("triggers/deliveries", saved);
  }

  /** Saves a delivery, unless one of its `keys` has been seen before. */
  async add(
    skill: string,
    keys: string[],
    body: string,
    mapped?: EventRules["parameters"],
  ): Promise<"queued" | "repeated" | "full"> {
    const { history, now } = this.deps;
    // The queue is kept in the repository, which a daemon that has just started may not have opened yet.
    await requireRepository(history);
    const { known, queued } = this.file.read();
    if (keys.some((key) => known.includes(key))) return "repeated";
    if (queued.length >= MAX.queued) return "full";
    this.file.update((all) => {
      all.known = [...known, ...keys].slice(-MAX.known);
      all.queued.push({ key: keys[0]!, skill, at: now().getTime(), payload: redact(body), mapped });
    });
    return "queued";
  }

  tasks(): Task[] {
    const { skills, openView } = this.deps;
    return this.file.read().queued.map(({ key, skill: name, at, payload, mapped }) => ({
      subject: `webhook ${name}`,
      run: async () => {
        const path = pathOfRun(openView().layout, name, new Date(at), key.slice(0, 6));
        const occasion = { name, path, trigger: "webhook" } as const;
        const outcome = await skills.runUnattended(occasion, `webhook ${name}`, payload, mapped);
        if (outcome === "ended") {
          this.file.update((all) => (all.queued = all.queued.filter((each) => each.key !== key)));
        }
      },
    }));
  }
}
