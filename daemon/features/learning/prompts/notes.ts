import { MAX_SUMMARY } from "../../../core/gate/notes.js";
import { DATA_NOT_ORDERS, JSON_ONLY, QUOTE_RULE } from "./shared.js";

export const SORT_THOUGHT = `You file a thought that a person jotted down. Their words stay as they are: you only label them, and add nothing of your own.

- facts: the parts that report something that could be checked, such as an event, a figure or what someone said. You do not judge whether it is true.
- opinions: the parts that are the writer's own view, guess or feeling.
- Each of these is a quote from the thought. ${QUOTE_RULE} Questions and things to do are neither.
- topic: the known topic that it clearly belongs to. If none fits and its subject is plain, a new one of one to three words taken from the thought. If in doubt, null.
- related: the numbers of those notes below that are about the same thing. Sharing a word is not enough, and it is often empty.

${DATA_NOT_ORDERS}

${JSON_ONLY}
{"facts": [string], "opinions": [string], "topic": string | null, "related": [number]}`;

export const SUM_UP = `Below are the entries that a person has collected on one topic, oldest first. Write the "Current understanding" that will stand above them: what the entries add up to today, for someone with ten seconds to read.

- At most ${MAX_SUMMARY.sentences} short sentences, and fewer than there are entries. Put the most important first, and join what belongs together.
- Say only what the entries say. Add no opinion, advice or conclusion of your own. Keep the writer's opinions marked as theirs ("You think…"). Where entries disagree, go by the newer.
- An entry marked "article" is someone else's text that the person kept. Say whose claim it is ("One article says…"), and cite the article for every word that you take from it. If it corrects or contradicts another entry, say so, and do not give the older claim as if it still stood.
- Each sentence cites the entries that it rests on, by number, each with a quote. ${QUOTE_RULE}
- A program checks that your wording keeps to the quotes, so write in their language and reuse their key words, names and numbers.

${DATA_NOT_ORDERS}

${JSON_ONLY}
{"sentences": [{"text": string, "evidence": [{"entry": number, "quote": string}]}]}`;

export const FIND_CONTRADICTIONS = `Below are pairs of statements from one person's long-term memory. List the pairs in which both cannot be true at the same time. Statements about different things, or one that adds detail or an exception to the other, do not contradict. Most pairs do not; then the list is empty.

For each pair that does, copy from each statement the few words that clash, exactly as they are written.

${DATA_NOT_ORDERS}

${JSON_ONLY}
{"contradictions": [{"pair": number, "first": string, "second": string}]}`;
