// Text that can be taken away exactly.
/** @jsx h */

import { say } from "./language.ts";
import { type Child, h, useState } from "./react.ts";

export function CopyButton({ text }: { text: string }): Child {
  const [label, setLabel] = useState({ en: "Copy", zh: "复制" });
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setLabel({ en: "Copied", zh: "已复制" });
    } catch {
      setLabel({ en: "Could not copy", zh: "无法复制" });
    }
  }
  return <button type="button" onClick={copy}>{say(label)}</button>;
}

export function Copyable({ text }: { text: string }): Child {
  return (
    <div className="tp-json">
      <pre tabIndex={0}>{text}</pre>
      <CopyButton text={text} />
    </div>
  );
}
