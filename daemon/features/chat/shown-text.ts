import { withCommentsMarked, withoutMarked } from "../../core/notes/comments.js";
import { PRIVATE_NOTE, type PrivacyPolicy } from "../../core/privacy/policy.js";
import { redact } from "../../core/safety/secrets.js";
import { withoutHalfCharacter } from "../../core/text/script.js";
import { foldedPath } from "../../core/vault/paths.js";
import { privatePlaces } from "../../core/vault/private-folders.js";
import type { VaultView } from "../../kernel/vault-view.js";

const privateTopics = ({ settings, layout }: VaultView) =>
  privatePlaces(settings).flatMap((place) => {
    const topic = layout.topicOf(place);
    return topic && place === `${layout.topics}/${topic}` ? topic : [];
  });

/** Masks private notes and secrets. The policy knows files, so the folders of private topics are masked here. */
export function masked(view: VaultView, text: string): string {
  const folders = privateTopics(view).map((topic) => `${view.layout.topics}/${topic}`);
  return redact(folders.reduce((rest, folder) => rest.replaceAll(folder, PRIVATE_NOTE), view.policy.mask(text)));
}

export const withoutComments = (text: string) => withoutMarked(withCommentsMarked(text));

/** Notewell's own notices and proposals can name a topic with no link, where masking would not find it. */
export const namesPrivateTopic = (view: VaultView, text: string) =>
  privateTopics(view).some((topic) => foldedPath(text).includes(foldedPath(topic)));

export const isOpen = (policy: PrivacyPolicy, paths: string[] = []) => !paths.some((path) => policy.isPrivate(path));

/** Cuts a text into messages, at a paragraph, a line or a space where there is one. Joined, they are the text again. */
export function splitText(text: string, max: number): string[] {
  const parts = [];
  let rest = text;
  while (rest.length > max) {
    const head = withoutHalfCharacter(rest.slice(0, max));
    const gap = ["\n\n", "\n", " ", "。"].find((each) => head.lastIndexOf(each) > max / 2);
    const end = gap === undefined ? head.length : head.lastIndexOf(gap) + gap.length;
    parts.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...parts, rest];
}
