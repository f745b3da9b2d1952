// The plugin that DSH mounts in the browser. Nothing here may throw: that would replace the whole page with an error.
/** @jsx h */

import type { CommandRun } from "../conversation-calls.ts";
import { CommandDock, CommandReply, type DockProps, type SessionProps } from "./command.tsx";
import { followLanguage, language, onLanguage, say } from "./language.ts";
import { pageOf, type Pending } from "./page.ts";
import { Prompt, selectPrompt } from "./prompt.tsx";
import { type Child, h } from "./react.ts";
import { type CallProps, ResultCard } from "./result-card.tsx";
import { SettingsCard } from "./settings-card.tsx";
import { type TailProps, TurnTail } from "./turn-tail.tsx";
import type { Context, Dsh, PluginCards, Seat } from "./types.ts";
import { connect, placeSettings, placeUnderTurn, withoutRepeatedDescription } from "./versions.ts";

/** Set by the build, so that a script without a command carries no code for one. */
declare const HAS_COMMAND: boolean;

interface Client {
  inject: string[];
  apply(ctx: Context): void;
}

export function createClient(packageName: string, plugins: PluginCards[], css: string): Client {
  function mount(ctx: Context): void {
    followLanguage(ctx);
    ctx.effect(() => {
      const style = document.head.appendChild(document.createElement("style"));
      style.textContent = css + withoutRepeatedDescription(packageName);
      return () => style.remove();
    });
    const dsh = connect(ctx);
    for (const plugin of plugins) joinConversation(ctx, dsh, plugin);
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

function joinConversation(ctx: Context, dsh: Dsh, plugin: PluginCards): void {
  const page = pageOf(ctx);
  const tellLanguage = (): void => void dsh.ask(plugin, "pageLanguage", language()).catch(() => {});
  ctx.inject(["locale", "connection"], (scope) => {
    tellLanguage();
    scope.effect(() => onLanguage(tellLanguage));
    scope.effect(() => page.onChange(tellLanguage));
  });
  for (const [tool, card] of Object.entries(plugin.tools)) {
    const of = { dsh, plugin, tool, card };
    fill(ctx, { name: "tool.call.toolview", key: tool }, (props: CallProps) => <ResultCard {...props} {...of} />);
    if (!card.isAnswer && !card.staysInView) continue;
    placeUnderTurn(
      ctx,
      tool,
      (scope, seat) => fill(scope, seat, (props: TailProps) => <TurnTail {...props} of={of} />),
    );
  }
  // Ahead of DSH's own card.
  const composer = { name: "conversation.composer", priority: -1, select: selectPrompt };
  fill(ctx, composer, ({ matched }: { matched: Pending }) => <Prompt key={matched.key} pending={matched} />);
  if (HAS_COMMAND && plugin.command) joinCommand(ctx, dsh, plugin, plugin.command);
}

function joinCommand(ctx: Context, dsh: Dsh, plugin: PluginCards, name: string): void {
  const page = pageOf(ctx);
  fill(
    ctx,
    { name: "conversation.chat.commandview", key: name },
    (props: SessionProps & { node: CommandRun }) => <CommandReply {...props} {...{ dsh, plugin, name }} />,
  );
  fill(
    ctx,
    { name: "conversation.input.dock", id: plugin.name },
    (props: DockProps) => <CommandDock key={props.sessionId} {...props} {...{ dsh, page, plugin, name }} />,
  );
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
