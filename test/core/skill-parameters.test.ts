import { expect, test } from "vitest";
import { allParameters, fillParameters } from "../../daemon/core/skills/parameters.js";
import { readSkillFile } from "../../daemon/core/skills/skill.js";

const skillWith = (properties, body = "") => readSkillFile(`---\nname: a\n${properties}\n---\n${body}`);

test.each([
  "parameters:\n  - name: repo\n    required: true\n  - name: days\n    default: 7",
  "parameters:\n  repo: {required: true}\n  days: {type: integer, default: 7}",
  "parameters:\n  - repo: {required: yes}\n  - days: 7",
  "parameters:\n  type: object\n  required: [repo]\n  properties: {repo: {type: string}, days: {default: 7}}",
  "parameters:\r\n  repo: {required: true}\r\n  days: 1\r\nmetadata:\r\n  default-days: 7",
])("parameters are read from %j", (properties) => {
  expect(allParameters(skillWith(properties))).toMatchObject([
    { name: "repo", isRequired: true },
    { name: "days", default: "7" },
  ]);
});

test("a dollar sign fills only a declared parameter, and a value is never filled again", () => {
  const body = "$repo ${repo} {{repo}} {{ repo }} 看$repo的 $repo_url ${{repo}} ${{ repo }} {{tag}} $tag $HOME";

  expect(fillParameters(skillWith("parameters: [repo]", body), body, { repo: "a/$&", tag: "$repo" })).toBe(
    "a/$& a/$& a/$& a/$& 看a/$&的 $repo_url ${{repo}} ${{ repo }} $repo $tag $HOME",
  );
});
