// Lets a card call the running plugin, behind the same checks as DSH's own API.

import { causeOf } from "../../../core/causes.ts";
import { failure } from "../../../lib/errors.ts";
import type { CardCall, CardReply, PluginMethods } from "../card-calls.ts";
import type { Context } from "./services.ts";

export function serveCards(ctx: Context, name: string, load: () => Promise<PluginMethods>): void {
  let loading: Promise<PluginMethods> | undefined;
  async function answer({ method, input }: CardCall): Promise<CardReply> {
    try {
      const methods = await (loading ??= load());
      if (!Object.hasOwn(methods, method)) {
        throw failure("outdated_page", { en: "Reload the page.", zh: "请刷新页面。" });
      }
      return { value: await methods[method](input as never) };
    } catch (error) {
      return { failure: causeOf(error) };
    }
  }
  ctx.inject(["connection", "webServer"], ({ connection }) => {
    // DSH 0.2 gives plugins routes in place of 0.1's channels.
    if (connection.fetch) {
      const fetch = async (request: Request): Promise<Response> => Response.json(await answer(await request.json()));
      connection.fetch.register({ path: `/api/${name}/card`, methods: ["POST"], requestBody: "buffered", fetch });
    } else {
      connection.rpc.handle(`/${name}`, async (_, call) => ({ ok: true, value: await answer(call) }), {
        authority: "loopback",
      });
    }
  });
}
