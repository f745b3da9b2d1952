// Finds the body of a private key by walking outwards from its first or last line, so that a key is found when it is
// cut off, escaped, quoted or prefixed line by line. Each line gets its own mask, which keeps what surrounds it.

import { allMatches } from "../rules.ts";
import { LONG_WORD, looksRandom } from "../shapes.ts";
import type { Range, Span } from "../spans.ts";

const ARMOUR = /(?:BEGIN|END) (?:[A-Z\d ]{3,40}|OpenVPN Static key V1)(?=-)|Private-Lines:|Private-MAC:/;
/** How PKCS#1, PKCS#8, EC, Ed25519 and OpenSSH keys begin in base64, with no armour or with that in base64 too. */
const KEY_START =
  /MII[\w+/]{3}IBA(?:AK|DAN)|MHcCAQEE|MIGHAgEAMBMG|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE|LS0tLS1CRUdJTiB(?:QUklW|SU0EgUFJJ|FQyBQUkl|PUEVOU1NI)/;
const MARKER = new RegExp(`(${ARMOUR.source})|${KEY_START.source}`, "g");
const ESCAPE_OR_RUN = /\\[nrt]|((?:[A-Za-z\d+/=]|\\\/){1,8192})/g;

/** Room for the headers of an encrypted key, or for a long prefix on each line. */
const MAX_GAP = 200;

interface Marker extends Range {
  role: "opens" | "closes" | "other";
}

export function findPrivateKeys(text: string): Span[] {
  if (!LONG_WORD.test(text) && !text.includes("PRIVATE KEY")) return [];
  const markers = allMatches(MARKER, text).map(toMarker);
  return [undefined, ...markers].flatMap((before, index) => {
    const after = markers[index];
    const [opens, closes] = [before?.role === "opens", after?.role === "closes"];
    if (!opens && !closes) return [];
    const offset = before?.end ?? 0;
    return keyLines(text.slice(offset, after?.start), opens, closes).map(({ start, end }, line): Span => (
      { start: offset + start, end: offset + end, kind: "private key", continues: line > 0 }
    ));
  });
}

function toMarker({ index: start, 1: armour }: RegExpExecArray): Marker {
  if (armour === undefined) return { start, end: start, role: "opens" };
  const end = start + armour.length;
  if (/^BEGIN.*(?:PRIVATE KEY|Static key)|Lines/.test(armour)) return { start, end, role: "opens" };
  return { start, end, role: /^END.*PRIVATE KEY/.test(armour) ? "closes" : "other" };
}

function keyLines(region: string, opens: boolean, closes: boolean): Range[] {
  const runs = allMatches(ESCAPE_OR_RUN, region)
    .filter((match) => match[1] !== undefined && /[A-Za-z]/.test(match[1]))
    .map((match) => ({ start: match.index, end: match.index + match[0].length }));
  const lines = new Set([
    ...opens ? walk(region, runs, { start: 0, end: 0 }) : [],
    ...closes ? walk(region, runs.toReversed(), { start: region.length, end: region.length }) : [],
  ]);
  return runs.filter((run) => lines.has(run));
}

/** The runs that belong to the key, given in order of their distance from its `edge`. */
function walk(region: string, runs: Range[], edge: Range): Range[] {
  const lines: Range[] = [];
  for (const run of runs) {
    const last = lines.at(-1) ?? edge;
    const gap = region.slice(Math.min(last.end, run.end), Math.max(last.start, run.start));
    if (gap.length > MAX_GAP) break;
    const characters = region.slice(run.start, run.end);
    const endsNextLine = gap.split("\n").length === 2 && /[\r\n]/.test(region.charAt(run.end));
    if (isKeyLine(characters, gap, lines.length > 0) || (endsNextLine && isLastLine(characters))) lines.push(run);
  }
  return lines;
}

/** Whole base64 groups that are not a word. */
function isLastLine(run: string): boolean {
  return run.length >= 8 && run.length % 4 === 0 && /[^a-z]/.test(run.slice(1));
}

function isKeyLine(run: string, gap: string, insideKey: boolean): boolean {
  if (run.length >= 60) return true;
  if (run.length >= 16 && /[a-z]/.test(run) && /[A-Z]/.test(run) && looksRandom(run)) return true;
  // The last line, or one cut short, can be too short to look random: it counts if no word parts it from the rest.
  const adjacent = /^(?:\\[nrt]|[^A-Za-z])*$/.test(gap);
  if (!insideKey) return adjacent && /\n|\\n/.test(gap) && (looksRandom(run) || /^MI[GI]|\d/.test(run));
  return /^[^=]{2,}==?$/.test(run) || (adjacent && !/^[A-Z]?[a-z]+$/.test(run));
}
