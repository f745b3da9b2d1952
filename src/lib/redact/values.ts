// Tells a secret's value from what stands in its place: placeholders, references, labels and words.

import { classifyName, NAME_HINT, type SecretName } from "./names.ts";
import {
  looksInvented,
  looksLikePassphrase,
  looksLikePassword,
  looksRandom,
  SAMPLE_LENGTH,
  wordsOf,
} from "./shapes.ts";

const STAND_INS = [
  /^[^A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]*$/, // empty, stars, dots
  /^(?:\$\{|\$\(|\{\{|\{%|<%|#\{|%\(|%\{|\\\(|\$env:|\$\w+->|\{[a-z_]\w*(?:[.(]\w|\}[-:/_])|\$[a-z_]+[:/@]\$[a-z_]+$)/, // interpolation
  /^(?:<[^<>]*>|\[[A-Za-z :_-]*\]|\{[\w.[\]'"]*\}|%\w+%|@\w+@|__\w+__|(?:%[sdvq]\W?)+|\$\d|\$[A-Z_][A-Z\d_]*|\$[a-z][A-Za-z_]*(?:['\\].*)?)$/,
  /x{5}|X{5}|^[xX]+$|^[a-z]?([a-z])\1{5,}$|^[\w-]{0,12}(?:\*{3,}\w{0,4}|\.{3,4}\w{0,4}|…\w{0,4}|[_-]xxx+)$/,
  /^(?:~|\.{1,2}|\/(?:etc|run|var|home|usr|opt|tmp|path|Users))\/|^(?:op|vault|file|env):\S|^arn:aws|^urn:|^ENC[([]/,
  /^[a-z]{4,}\/[\w-]+\/[a-z]{4,}\//, // a cloud resource
  /^(?:my|some|new|fake|test|proxy|nota)(?:-[a-z]+-)?(?:pass(?:word)?|pw|secret|token|key)$|^your[a-z]*$/i,
  /^[a-z]{2,10}[_-]$|\[\^|\\[sdw][\]+*]/, // a key's prefix, or a pattern
  /^(?:[\^~]|[<>]=?)?\d+\.\d+\.[\dx]+(?:-[a-z]+[.\d]*)?$|^(?:workspace|npm):/, // a package's version
  /^\d{4}-\d\d-\d\d[T ]\d\d:/, // a time
  /^0x(?:00)?[\dA-Fa-f]{1,6},?$|^_?[A-Z]+(?:_[A-Z]+){2,}$|^_[a-z_]+$/, // a constant, or a private name
  /^[A-Z]\{[\w.]+\}?$|^[a-z]+\]{1,2}$/, // a type in a docstring's markup, or the optional part of a usage line
  /%\(\w+\)s/, // a format string
  /^(?:latin1|utf-?8|ascii|base64|UGFzc3dvcmQ6|VXNlcm5hbWU6)$/, // an encoding, or SMTP's prompts in one
  /^AAAA(?:B3Nza|C3Nza|E2VjZH)/, // an SSH public key
  /EXAMPLE|^.{0,40}\w\.\.\.(?:$|\w)/, // marked as made up, or cut short
  /^\/[a-z][a-z_.-]*(?:\/[\w.-]+)*\/?$/, // an absolute path
  /^(?:-|pserver:)?anon(?:ymous|cvs)@?$/, // the login that public servers give to everyone
  /^(?:你的|您的|请|密码|密钥|口令|待填)/,
];

const DIGEST_OR_UUID = /^(?:[a-f\d]{40}|[a-f\d]{64}|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12})$/i;

/** Of a file, an object in a bucket or a setting. */
const PATH = /^[a-z-]{3,}[/:].*[/:.]|\.(?:[a-z]{2,4}|mp\d)$|^[a-z]+(?:\.[a-z]+\d?){2}/;

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Any one of these marks a value made of words as an instruction to the reader. */
const PLACEHOLDER_WORDS = wordSet("your example placeholder redacted replace insert here todo dummy changeme");

/** A value made only of these is a type, a keyword, a state or the name of the thing. */
const EMPTY_WORDS = wordSet(
  `password passwd pass pwd pw passphrase secret token key apikey api access auth client credential credentials user
  my the a some new old current confirm change me value username always null nil none undefined true false yes no on off string str text
  number int integer bool boolean bytes any unknown object function void never optional required hidden masked empty unset ignored unused not
  set missing invalid incorrect wrong expired default include omit same origin bearer basic read write inherit tbd n
  foo bar baz test sample define undef private public hash hashed encrypted plain passwort`,
);

const SENTENCE_WORDS = wordSet(
  `the a an is are was be been to of for in if or and not must should can cannot will your you this that it with from
  when at as has have please enter password passphrase token key secret required invalid failed denied no see use`,
);

export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH).replace(/(?:\\{1,2}[rn]){1,2}$/, "");
  if (STAND_INS.some((pattern) => pattern.test(sample))) return true;
  if (!/^[\w ./:%-]+$/.test(sample)) return false;
  const words = wordsOf(sample.replace(/%[23][\dA-F]/g, " "));
  if (words.every((word) => EMPTY_WORDS.has(word))) return true;
  return /^\D+$|[ _-]/.test(sample) && words.some((word) => PLACEHOLDER_WORDS.has(word));
}

/** A message or a label, as opposed to a passphrase of unrelated words. */
function isSentence(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (/^[\u3000-\u9fff]{2}/.test(sample) && !/\w{5}/.test(sample)) return true;
  return sample.toLowerCase().split(sample.includes(" ") ? /[\s,.:]+/ : " ").some((word) => SENTENCE_WORDS.has(word));
}

export function isGenerated(value: string): boolean {
  return !isPlaceholder(value) && looksRandom(value);
}

export function isInvented(value: string): boolean {
  return !isPlaceholder(value) && looksInvented(value);
}

/** For a position where the syntax leaves no doubt that a credential stands there. */
export function isLiteral(value: string): boolean {
  return !isPlaceholder(value) && !isSentence(value);
}

/** Whether a literal under a secret's name is a secret. `isVerbatim` is for single quotes, in which `$` is no variable. */
export function isSecretFor(name: SecretName, value: string, isVerbatim = false): boolean {
  const { kind, ambiguous, isPhrase, isGeneric, isIssued } = name;
  if (isPhrase && /^(?:[a-z]{3,8} ){11}[a-z]{3}/.test(value)) return true;
  if (isVerbatim && /^\$[a-z]/.test(value) && !NAME_HINT.test(value)) value = value.slice(1);
  if (!isLiteral(value)) return false;
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (/^[a-z]{2,10}:\/\/|^-----/.test(sample)) return false;
  if (kind === "password") {
    return ambiguous
      ? /^\S{4,}$/.test(sample) && (looksInvented(sample.replace(/\+|%[\dA-F]{2}/g, "")) || looksLikePassphrase(sample))
      : sample.length > 3;
  }
  if (ambiguous && DIGEST_OR_UUID.test(sample)) return !isGeneric;
  // People make up passwords of words, and number them. No service issues test-api-key or MYTOKEN2.
  if (
    isIssued && !/^[a-z]{16}/i.test(sample) && !looksInvented(sample.replace(/%[23][\dA-F]|(?<=\D)(?:\d|123)$/g, ""))
  ) return false;
  if (ambiguous) {
    if (!isGeneric && looksLikePassword(sample.replace(/^[\w.@-]+[:/]/, ""))) return true;
    return /^(?=.*[A-Za-z])[\w+/=.:~!@#$%^&*-]{12,}$/.test(sample) && looksRandom(sample) && !PATH.test(sample);
  }
  return sample.length >= 6 && !namesASecret(sample);
}

/** Such as OPENAI_API_KEY, x-api-key or SecretVolume: where the secret is kept, not what it is. But not SuperSecret. */
export function namesASecret(value: string): boolean {
  if (!/^[\w.$-]+$/.test(value) || looksRandom(value) || /\d$|super|very|top_?secret/i.test(value)) return false;
  const isCode = /[A-Z]_[A-Z]|[a-z][A-Z]|^x-|^_|[a-z][_.][a-z]/.test(value);
  return isCode && (/[pP]assword$|^(?:V\d\w*)?Secret[A-Z]/.test(value) || classifyName(value) !== undefined);
}
