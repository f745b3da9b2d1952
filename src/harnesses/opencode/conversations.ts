// Each session as a conversation. Its state is kept in the session's metadata, which a fork inherits.

import type { Conversation } from "../../core/host.ts";
import { parseExact, stringifyExact } from "../../lib/exact-json.ts";
import type { Api, Session } from "./api.ts";

export interface Conversations {
  /** Also reads its state afresh. */
  open(id: string): Promise<Conversation>;
  /** Writes what its turns have saved. */
  store(id: string): Promise<void>;
}

/** `key` is the plugin's, in the metadata. */
export function createConversations(api: Api, key: string): Conversations {
  const known = new Map<string, Conversation>();
  // As text, so that numbers keep their digits.
  const [stored, unstored] = [new Map<string, unknown>(), new Map<string, string>()];
  const sessionOf = (id: string): Promise<Session> => api(`GET /session/${id}`);
  return {
    async open(id) {
      const { parentID, directory, metadata } = await sessionOf(id);
      stored.set(id, metadata?.[key]);
      const conversation = known.get(id) ?? {
        id,
        named: true,
        isSubagent: !!parentID,
        turns: parentID ? undefined : {
          firstWorkspace: directory,
          load: () => stored.get(id) ? parseExact(String(stored.get(id))) : undefined,
          save: (state) => void unstored.set(id, stringifyExact(state)),
        },
      };
      known.set(id, conversation);
      return conversation;
    },
    async store(id) {
      const state = unstored.get(id);
      if (!unstored.delete(id)) return;
      await api(`PATCH /session/${id}`, { metadata: { ...(await sessionOf(id)).metadata, [key]: state } });
      stored.set(id, state);
    },
  };
}
