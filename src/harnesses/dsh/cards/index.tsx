// The plugin that DSH mounts in the browser. Nothing here may throw: that would replace the whole page with an error.
/** @jsx h */

import { followLanguage, say } from "./language.ts";
import { type Child, h } from "./react.ts";
import { ResultCard, type ToolCall } from "./result-card.tsx";
import { SettingsCard } from "./settings-card.tsx";
import { type TailProps, TurnAnswer } from "./turn-tail.tsx";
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
        ({ block }: { block: ToolCall }) => <ResultCard card={card} block={block} />,
      );
      if (!card.isAnswer) continue;
      placeUnderTurn(
        ctx,
        key,
        (scope, seat) => fill(scope, seat, (props: TailProps) => <TurnAnswer {...props} tool={key} card={card} />),
      );
    }
    const dsh = connect(ctx);
    placeSettings(
      ctx,
      packageName,
      plugins,
      (scope, seat, shown, open) =>
        fill(
          scope,
          seat,
          () => (
            <div className="tp-cards">
              {shown.map((plugin) => <SettingsCard key={plugin.name} plugin={plugin} dsh={dsh} open={open} />)}
            </div>
          ),
        ),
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
