import type { Evidence } from "../../../core/gate/proposal.js";
import { placeOf } from "../../../core/memory/citations.js";
import { Memories, type Memory } from "../../../core/memory/memories.js";
import { nameKeyOf, type Project } from "../../../core/projects/project.js";
import { reachOf } from "../../../core/projects/reach.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import type { ToolInput } from "../api.js";
import type { ScopedCaller } from "./caller.js";

/**
 * Decides where an agent's memory goes. It belongs to the project that the agent works in, unless it is about the
 * person or says that it holds everywhere.
 */
export async function placeFor(
  { view, project, isWorkingThere, named }: ScopedCaller,
  { text, topic, everywhere }: ToolInput<"remember">,
  old: Memory | undefined,
  evidence: Evidence | undefined,
): Promise<{ project?: Project | undefined; topic?: string | undefined }> {
  const overlay = view.overlay();
  const isTopic = (name: string) => topic !== undefined && nameKeyOf(name) === nameKeyOf(topic);
  const memories = topic === undefined ? [] : await new Memories(overlay, view.layout).all();
  const ofTopic = memories.find((memory) => memory.project && isTopic(noteNameOf(memory.path)))?.project;
  const reach = everywhere ? "everywhere" : (reachOf(evidence?.quote ?? "") ?? reachOf(text));

  // A correction holds where the memory that it corrects did, unless it is an exception for this project.
  if (old?.project) return { project };
  if (reach === "everywhere" || (old && reach !== "project")) return { topic: ofTopic ? undefined : topic };
  // A topic may name a project, as it had to before the tools took one.
  if (project && (named !== undefined || isTopic(project.name))) return { project };
  if (ofTopic) return { project: ofTopic };
  if (isWorkingThere) return { project };
  const saidIn = evidence && topic === undefined ? (await placeOf(overlay, evidence.path)).repository : undefined;
  return { project: saidIn ?? (reach === "project" ? project : undefined), topic };
}
