// The kinds of finding, for a person.

import type { Text } from "../language.ts";
import type { Kind } from "./spans.ts";

const CHINESE: Record<string, string> = {
  "api key": "API 密钥",
  "token": "令牌",
  "password": "密码",
  "secret": "机密值",
  "private key": "私钥",
  "cookie": "Cookie",
  "email": "邮箱地址",
  "phone number": "电话号码",
  "id number": "证件号码",
  "card number": "银行卡号",
  "the rest of a file of secrets": "机密文件的其余内容",
} satisfies Record<Kind | "the rest of a file of secrets", string>;

export function kindsOf(kinds: string[]): Text {
  return { en: kinds.join(", "), zh: kinds.map((kind) => CHINESE[kind] ?? kind).join("、") };
}
