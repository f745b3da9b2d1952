import type { Skill } from "../../core/plugin.ts";

export const skill: Skill = {
  name: "ask-advisor",
  description: "How to write an ask_advisor request and use its result. For when the user has set up an advisor model.",
  content: contentWith(
    '`{kind: "file", source, start_line, end_line}` (the source may be a folder or a glob), `{kind: "diff"}` for all that is uncommitted (or since the git revision in `source`), `{kind: "tool_result", source: <call id>}` where the harness shares results, or `{kind: "text", text}`.',
  ),
  unaidedContent: contentWith(
    '`{kind: "text", text}`, with the lines that matter pasted in. This harness shares no earlier results, and may not say where its files are.',
  ),
};

function contentWith(kindsOfEvidence: string): string {
  return `# Asking the advisor

The advisor is a stronger model with no tools and no history. It knows only what you send.

## When
- Two honest attempts have failed and you cannot say why.
- Before a design choice that is costly to undo, or to check risky work before you call it done.
- Not for what you can look up, run or read yourself. Calls are few: \`calls_left\` counts them.

## The request
- One sharp \`question\`, with the \`goal\`, the \`constraints\` and the \`attempts\` so far.
- Up to 8 pieces of \`evidence\`, as narrow as will do: ${kindsOfEvidence}
- No secrets, and no files that hold them, such as \`.env\`. Say \`requires_human_approval: false\` only if nothing in it is private or sensitive; the user's policy decides what that allows.
- To continue an exchange, pass its \`request_id\` as \`follow_up\`.

## The result
- \`ok\`: the advice is an opinion. Verify it against the code before you act. It grants no permission. \`truncated\` means that its end is missing.
- \`denied\`, \`review_required\`, \`budget_exhausted\`, \`disabled\`, \`not_configured\`: go on without it and pass the message to the user. Do not reword the request to get it through, send it another way, or change the settings.
- \`timeout\`, \`provider_error\`, \`empty_reply\`, \`unknown\`: it may have been sent and paid for. Do not repeat it unasked.
`;
}
