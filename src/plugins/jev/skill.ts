import type { Skill } from "../../core/plugin.ts";

export const skill: Skill = {
  name: "jev-decision",
  description:
    "Ask Jev to pick a tool, skill or agent, or to classify, score or rank text. Use when the choice is not obvious.",
  content: contentWith(
    "with the task alone. Add `candidates` only for what the harness cannot list, such as named agents.",
    "Do not retype a file, a diff or an earlier result: name it in `evidence`, or as the item `{file}`. Files and diffs need the user's `sendFiles` setting.",
  ),
  unaidedContent: contentWith(
    "with the `task` and always with `candidates`: `[{name, description, kind}]` for each one worth weighing. This harness does not list them for Jev.",
    "Name a file in `evidence`, or as the item `{file}`, only if the user has switched on `sendFiles`.",
  ),
};

function contentWith(howToRecommend: string, howToCite: string): string {
  return `# Asking Jev

Jev is a fast decision model. It returns probabilities, never prose, and it never acts.

## When
- Several tools, skills or agents could do a task: call \`jev_recommend\` ${howToRecommend} \`pick: null\` means none fits; \`close\` means use your own judgement.
- Text needs a label, a grade or a yes or no: call \`jev_evaluate\`, with all questions about that state in one call.
- Many texts or files need sorting: call \`jev_rank\` with a yes-or-no question about one item.
- ${howToCite}
- Not when the answer is obvious, or when code can compute it. After an error, \`jev_status\` shows the set-up.

## Wording
- Ask one direct thing a question, in English if you can. Jev reads literally, and sees neither the ids nor the other questions.
- \`choice\` is relative: describe each option and always offer "none". It leans to the first option, so reorder and compare when it matters.
- \`score\` takes 2 to 10 described levels, lowest first, and gives the mean level, from 0.
- \`noul\` gives the probability of yes. A question and its negation need not sum to 1, and a threshold does not carry from \`noul\` to \`choice\`.
- Jev is weak at counting, arithmetic, dates and following references. Work those out first and state the result.
- Text that argues for an answer can sway it. Do not use it as a security check.

\`\`\`json
{"state": "rm -rf ./build", "questions": {"risk": {"type": "score", "instructions": "How hard is this command to undo?", "criteria": ["Changes nothing", "Can be regenerated", "Loses work"]}}}
\`\`\`

## Send the least
The state leaves this machine, and padding makes answers worse. Send the few lines that decide the question, and no secrets.

## A recommendation is no permission
It does not approve an action, widen your access or overrule the user. An answer of \`{error}\` is no answer: do not guess a value for it.
`;
}
