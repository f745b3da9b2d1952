// llama.cpp compiles every tool definition to a grammar. These rules are from its json-schema-to-grammar.cpp, and from
// what build 9222 did with a Qwen2.5 template.
const LIMITS = ["minLength", "maxLength", "minItems", "maxItems"];
const MAX_REPETITIONS = 2000;

/** What it would refuse, fail to compile or read too narrowly in a tool's parameters. */
export function grammarFaults(parameters, { takesNothing = false } = {}) {
  const faults = hasReference(parameters) ? ["a $ref key is followed wherever it stands"] : [];
  (function visit(node, at) {
    const report = (fault) => faults.push(`${at}: ${fault}`);
    if (typeof node !== "object") return report("is no schema object");
    const names = Object.keys(node.properties ?? {});
    if (Object.keys(node).length === 0) report("{} allows only objects");
    if ("pattern" in node && !/^\^.*\$$/s.test(node.pattern)) report("a pattern needs ^ and $");
    for (const limit of LIMITS) if (node[limit] >= MAX_REPETITIONS) report(`${limit} is too large`);
    if (node.properties && names.length === 0 && node.additionalProperties === undefined && !takesNothing) {
      report("empty properties allow only {}");
    }
    if (node.additionalProperties && names.some((name) => /[\]\\]|[^ -~]/.test(name))) {
      report("a name breaks the rule for further members");
    }
    // Two rules for each distinct start of a name.
    const starts = new Set(names.flatMap((name) => [...name].map((_, end) => name.slice(0, end + 1))));
    if (node.additionalProperties && 2 * starts.size >= MAX_REPETITIONS) {
      report("too many names beside further members");
    }
    for (const name of names) visit(node.properties[name], `${at}.${name}`);
    if ("items" in node) visit(node.items, `${at}[]`);
    if (typeof node.additionalProperties === "object") visit(node.additionalProperties, `${at}.*`);
    for (const branch of [node.oneOf, node.anyOf, node.allOf].flatMap((list) => list ?? [])) visit(branch, at);
  })(parameters, "parameters");
  return faults;
}

function hasReference(value) {
  return typeof value === "object" && value !== null && ("$ref" in value || Object.values(value).some(hasReference));
}
