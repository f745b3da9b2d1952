// Evaluating the YAML parser takes a millisecond. Only `require` can put that off and still give it at once.
// The module's own, since the bare one cannot load this from source on Node 20.

module.exports = (): unknown => module.require("./yaml.ts");
