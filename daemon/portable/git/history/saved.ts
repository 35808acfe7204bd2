import * as z from "zod";
import { toSavedJson } from "../../saved-json.js";
import type { Storage } from "../../storage.js";
import { parsedIfValid } from "../../storage/record-state.js";
import { bytesOf } from "../objects/ids.js";
import { leftOutEntry, localPlaces, withheld } from "../records.js";

/** The same folder that the git program's side uses for a vault at the top of its repository. */
export const RECORDS = "notewell/vault";

export const textOf = (bytes: Uint8Array | undefined) => bytes && new TextDecoder().decode(bytes);

export const parsed = <T>(bytes: Uint8Array | undefined, schema: z.ZodType<T>) => parsedIfValid(textOf(bytes), schema);

/** A JSON record in the git folder. It is read afresh each time, because another process may have written it. */
export class SavedRecord<T> {
  private readonly path: string;

  constructor(
    private readonly storage: Storage,
    name: string,
    private readonly schema: z.ZodType<T>,
    private readonly empty: () => T,
  ) {
    this.path = `${RECORDS}/${name}.json`;
  }

  async read(): Promise<T> {
    return parsed(await this.storage.read(this.path), this.schema) ?? this.empty();
  }

  async save(data: T): Promise<void> {
    const json = toSavedJson(this.schema.parse(data));
    if (json !== toSavedJson(await this.read())) await this.storage.write(this.path, bytesOf(json));
  }
}

const followedFile = z.object({
  stamp: z.string(),
  identity: z.string(),
  size: z.number(),
  sketch: z.array(z.number()),
  /** Set once the file is missing: the time until which we search for it. */
  until: z.number().optional(),
  isOpened: z.boolean().optional(),
});
export const followedFiles = z.object({ files: z.record(z.string(), followedFile) });

export const recordsIn = (storage: Storage) => ({
  withheld: new SavedRecord(storage, "withheld", z.array(withheld), () => []),
  leftOut: new SavedRecord(storage, "left-out", z.array(leftOutEntry), () => []),
  /** Files that were ignored here until a sync changed the rules. Another device must not be able to publish them. */
  onceIgnored: new SavedRecord(storage, "once-ignored", z.array(z.string()), () => []),
  places: new SavedRecord(storage, "local-places", localPlaces, () => localPlaces.parse({})),
  /** The files in those places, by which a renamed place is recognised. */
  followed: new SavedRecord<z.infer<typeof followedFiles>>(storage, "followed-files", followedFiles, () => ({
    files: {},
  })),
  /** The fingerprints of the paths that were outside git at the last commit. */
  outside: new SavedRecord(storage, "outside-git", z.array(z.number()), () => []),
});
