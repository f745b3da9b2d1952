// The plugin that DSH mounts in the browser. Nothing here may throw: that would replace the whole page with an error.

import { followLanguage, say } from "./language.ts";
import { box, type Child, h } from "./react.ts";
import { ResultCard, type ToolCall } from "./result-card.ts";
import { SettingsCard } from "./settings-card.ts";
import { type TailProps, TurnAnswer } from "./turn-tail.ts";
import type { Context, PluginCards, Seat } from "./types.ts";
import { connect, placeSettings, placeUnderTurn } from "./versions.ts";

interface Client {
  inject: string[];
  apply(ctx: Context): void;
}

export function createClient(packageName: string, plugins: PluginCards[], css: string): Client {
  function mount(ctx: Context): void {
    followLanguage(ctx);
    ctx.effect(() => {
      const style = document.head.appendChild(document.createElement("style"));
      style.textContent = css;
      return () => style.remove();
    });
    for (const [key, card] of plugins.flatMap(({ tools }) => Object.entries(tools))) {
      fill(
        ctx,
        { name: "tool.call.toolview", key },
        ({ block }: { block: ToolCall }) => h(ResultCard, { card, block }),
      );
      if (!card.isAnswer) continue;
      placeUnderTurn(
        ctx,
        key,
        (scope, seat) => fill(scope, seat, (props: TailProps) => h(TurnAnswer, { ...props, tool: key, card })),
      );
    }
    const dsh = connect(ctx);
    placeSettings(
      ctx,
      packageName,
      plugins,
      (scope, seat, shown, open) =>
        fill(scope, seat, () => box("cards", ...shown.map((plugin) => h(SettingsCard, { plugin, dsh, open })))),
      ({ title }) => say(title),
    );
  }
  // A missing service at this level would take the page down too, so the rest are asked for when used.
  return { inject: ["slots"], apply: (ctx) => void attempt(() => mount(ctx)) };
}

/** The seat may be taken, as by a second install. */
function fill({ slots }: Context, seat: Seat, component: (props: never) => Child): void {
  attempt(() => slots.inject(seat.name, () => attempt(() => slots.register(seat, component)) ?? (() => {})));
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    console.error(error);
  }
}
