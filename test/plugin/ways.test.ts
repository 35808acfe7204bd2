// @vitest-environment jsdom
import { expect, test } from "vitest";
import { catalogue } from "../../daemon/core/i18n.js";
import "../../daemon/core/recall/messages.js";
import "../../daemon/features/sync/portable/built-in-messages.js";
import "../../obsidian-plugin/engine/app/messages.js";
import "../../obsidian-plugin/engine/embed/messages.js";
import "../../obsidian-plugin/engine/keys/messages.js";
import { onTheSpot, wayIn } from "../../obsidian-plugin/ui/ways.js";

test("each message that sends the user to the settings leads to the right part of them, in both languages", () => {
  const sending = [...catalogue].filter(([, [english]]) => english.includes("in Notewell's settings"));
  for (const language of [0, 1]) {
    const found = sending.map(([id, wordings]) => [id.split(".").at(-1), wayIn(wordings[language])]);
    expect(Object.fromEntries(found)).toEqual({
      // The user chose this, so there is nothing to mend.
      turnedOff: undefined,
      downloadFailed: "meaning",
      switchedOff: "meaning",
      partlyEmbeddedUnasked: "meaning",
      confirmPrivate: "privacy",
      carried: "sync",
      needsHistory: "sync",
      noRemote: "sync",
      signIn: "sync",
      noModel: "model",
      keyRefused: "model",
      capTooLow: "model",
      capReached: "model",
      overWindow: "model",
    });
  }
});

test("beside its own field, a message does not send the user to the settings", () => {
  expect(catalogue.get("builtInSync.signIn").map(onTheSpot)).toEqual([
    "signing in to {address} failed: {cause}. Enter a valid token",
    "无法登录 {address}：{cause}。请填写有效的令牌",
  ]);
});
