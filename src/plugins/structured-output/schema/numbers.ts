// Numbers compared by their decimal value. typebox would take an exact number for an object, so it is shown a double
// where one has the same value, and else a symbol that holds the digits, which none of its keywords looks at.
import { compareDecimals, decimalOf, survivesRounding } from "../../../lib/exact-json.ts";
import { ExactNumber, type Json } from "../../../lib/json.ts";
import { clip } from "../../../lib/text.ts";
import type { Refinement } from "./refinement.ts";

/** typebox's name for the type of those stand-ins. */
export const LONG_NUMBER = "symbol";

const BOUNDS = {
  minimum: ["at least", (order: number): boolean => order >= 0],
  maximum: ["at most", (order: number): boolean => order <= 0],
  exclusiveMinimum: ["more than", (order: number): boolean => order > 0],
  exclusiveMaximum: ["less than", (order: number): boolean => order < 0],
} as const;

export function standInFor(number: ExactNumber): Json {
  return survivesRounding(number) ? Number(number) : Symbol(number.text) as unknown as Json;
}

/** Undefined for what is no number in any of the three forms. */
export function digitsOf(value: unknown): string | undefined {
  if (typeof value === "symbol") return value.description;
  return typeof value === "number" || value instanceof ExactNumber ? `${value}` : undefined;
}

export const WHOLE: Refinement = {
  check: (value: unknown) => typeof value !== "symbol" || decimalOf(value.description!).exponent >= 0,
  error: () => "integer",
};

export function bound(keyword: keyof typeof BOUNDS, limit: Json): Refinement {
  const [words, allows] = BOUNDS[keyword];
  return {
    check(value): boolean {
      if (typeof value === "number" && typeof limit === "number") return allows(value - limit);
      const digits = digitsOf(value);
      return digits === undefined || allows(compareDecimals(digits, `${limit}`));
    },
    error: () => `${words} ${clip(`${limit}`)}`,
  };
}

/** Exact in decimal, where 19.99 is a multiple of 0.01 and 3 of 0.3. */
export function multipleOf(divisor: Json): Refinement {
  const unit = decimalOf(`${divisor}`);
  return {
    check(value): boolean {
      const { digits, exponent } = decimalOf(digitsOf(value) ?? "0");
      if (!digits) return true;
      const shift = exponent - unit.exponent;
      return shift >= 0 && BigInt(digits) * 10n ** BigInt(shift) % BigInt(unit.digits) === 0n;
    },
    error: () => `a multiple of ${clip(`${divisor}`)}`,
  };
}

/** One spelling for each value. */
export function canonicalNumber(text: string): string {
  const { sign, digits, exponent } = decimalOf(text);
  return `${sign < 0 ? "-" : ""}${digits}e${exponent}`;
}
