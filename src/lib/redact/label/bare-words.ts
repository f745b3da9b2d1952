// Without quotes, only its shape and its surroundings tell a literal from a variable, a type or a sentence.

import { looksInvented, looksRandom } from "../shapes.ts";
import { namesASecret } from "../values.ts";

/** One unquoted word after a secret's name. */
export interface BareWord {
  /** The text before the name. */
  before: string;
  /** The name and its operator. */
  lead: string;
  word: string;
  after: string;
}

const KEYWORD =
  /^(?:(?:await|new|typeof|function|async|yield|lambda|require|import|void)$|(?:null|true|false)[,;)]|\w{1,2};(?:break|return)\b)/;
const TYPE =
  /^(?:(?:[a-z\d]+\.)?(?:[A-Z][A-Za-z\d]*)?(?:Buffer|Bytes|String|Str|Array|Object|Like|Types?|Key|Options|Source|View|Sequence|Provider)|Uint8Array|[ui](?:8|32|64)|int(?:32|64)|bytes32|\w+&lt)\b/;
const CALL_OR_PATH = /^[!&*@$:(]*([A-Za-z_$][\w$]*)(?:(?:[?!]?\.|::|->)[A-Za-z_$#]|[([<]|!\()/;
const WHOLE_EXPRESSION = /^\w+\.\w+\(|^[\w$.?!:>#&*@-]+(?:[([<][\w$.,:?=([{<>\])&*+-]*)?$/;
const DECLARATION =
  /\b(?:const|let|var|val|final|return|readonly|private|public|String|string) $|\b(?:this|self)\.|\$$/;
const NAMED_FOR_ITS_USE = /^_*(?:password|passwd|secret|(?:[a-z]+_)?(?:token|key))_[a-z_]+$/;
const TEST_REPORT = /^\s*PASS:?\s+$/;
const OPERATOR_FOLLOWS = /^(?:[;,)]| ?(?:\}+ ?[;,):}]|(?<= )\}|[?+|&=*{(]|!=|as |if |or |in ))/;

export function isCodeOrProse(bare: BareWord): boolean {
  const { lead, word } = bare;
  if (KEYWORD.test(word) || TYPE.test(word) || namesASecret(word) || isBracketed(word)) return true;
  if (NAMED_FOR_ITS_USE.test(word) || TEST_REPORT.test(lead) || isPartOfName(bare) || isExpression(bare)) return true;
  if (isSetting(bare)) return false;
  if (isVariable(bare) || isAssignedName(bare) || isStartOfSentence(bare)) return true;
  return !looksInvented(word) && (isOperand(bare) || isInSentence(bare));
}

/** `"passwd:dir"`, `secret:read` or `arn:…:secret:billing` */
function isPartOfName({ before, lead, word }: BareWord): boolean {
  return /\w:$/.test(lead) && (/^[a-z-]{1,6}$/.test(word) || /:\S*:\S*[^\d\s]?:$(?<!\.\w+:\d+:)/.test(before));
}

/** A list, an object, a path, a regular expression, the start or end of a block, or a bit flag. */
function isBracketed(word: string): boolean {
  return /^\/\^|^\w*\{$|^\(?\d+<<|^\(\w+\)(?:\.|->)|^[a-z]{1,3}[)}]\.?[a-zA-Z]+$/.test(word) ||
    (/^[[{(/]/.test(word) && !looksRandom(word));
}

/** `NAME=`, `--name=`, `<name>` or a query's `&name=`, after which no code can stand. */
function isSetting({ before, lead }: BareWord): boolean {
  return /^(?:[A-Z\d_]+=|-.*=|<.*>)$/.test(lead) ||
    (/\w=$/.test(lead) && /\w(?:[?&]|; ?)$|\?$| --?[a-z-]+ (?:\S+,)?$/.test(before) && !/[()]/.test(before));
}

/** `req.body.password`, `pw[:-1]` or `decode(v)`, but not `Sun.rise1` or `Kestrel(77)x`. */
function isExpression(bare: BareWord): boolean {
  const { word } = bare;
  const head = CALL_OR_PATH.exec(word)?.[1];
  if (head === undefined || !WHOLE_EXPRESSION.test(word) || /^[A-Z][a-z]+\.[a-z]*\d+$|[)\]]\w/.test(word)) return false;
  if (isSetting(bare) && looksInvented(word)) return /\((?:self|this)\./.test(word);
  const isSnakeCase = /^_*[a-z]+\d*(?:_[a-z\d]+)+$/i.test(head);
  return isSnakeCase || /::\w+\(/.test(word) || !(looksRandom(word) && /[A-Za-z]\d/.test(head));
}

/** `const password = input2` or `user, password = pair` */
function isVariable({ before, lead, word }: BareWord): boolean {
  const isUnpacked = /(?:^|\n)[ \t]*(?:\w+, )+$/.test(before) && lead.endsWith(" = ");
  return (isUnpacked || DECLARATION.test(before + lead.slice(0, lead.indexOf(".") + 1))) && /^[\w$]{1,19}$/.test(word);
}

/** `user_password = index_info`, a name in a sum, or one in a line that is indented as a function's body is. */
function isAssignedName({ before, lead, word, after }: BareWord): boolean {
  if (!/\s= $/.test(lead) || !/^[a-z]\w*_[a-z]+$/.test(word)) return false;
  return /^ [+/-] /.test(after) || /^[a-z]+_(?:info|data|value|input|str|bytes|buf|arg|hash)$/.test(word) ||
    (/(?:^|\n)(?: {4}){2,}$/.test(before) && !/\d/.test(word));
}

/** `SECRET: PKCS-12 bag with keys` */
function isStartOfSentence({ word, after }: BareWord): boolean {
  return /^(?:[A-Z]{2,6}(?:-?\d{1,4}|[a-z]{1,6}\d)|\d{1,3}-[A-Z]{2,6})$/.test(word) && /^ [a-z]{3}/.test(after);
}

/** `password: hashed,` or `password = *given` */
function isOperand({ word, after }: BareWord): boolean {
  return OPERATOR_FOLLOWS.test(after) || /^[!&*$]|[.:?]$/.test(word);
}

/** A sentence carries on from the word, which is neither a flag's argument nor one of a row of pairs. */
function isInSentence({ before, lead, word, after }: BareWord): boolean {
  if (
    lead.startsWith("-") &&
    (/\b(?:the|and|or|but|a) $/.test(before) || /^(?:option|flag|argument|require|need)s?$/.test(word))
  ) {
    return true;
  }
  return /^ [A-Za-z`]/.test(after) && !/^--|\w=$/.test(lead);
}
