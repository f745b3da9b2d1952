// What a form says of Structured Output's set-up.

import type { Host } from "../../core/host.ts";
import { fact, fault, type SetupLine } from "../../core/setup-report.ts";
import type { Settings } from "./settings.ts";

export function describeSetup(host: Host<Settings>): SetupLine[] {
  return [
    host.settings().presets.length > 0
      ? fact(
        "/json-schema works in new conversations of the presets that are on. In others it goes to the model as chat.",
        "/json-schema 可用于已开启预设的新对话；在其他对话中会被当作普通消息发给模型。",
      )
      : fault(
        "No agent preset is on, so /json-schema goes to the model as chat. Switch one on and save.",
        "尚未开启任何智能体预设，/json-schema 会被当作普通消息发给模型。请开启一个并保存。",
      ),
  ];
}
