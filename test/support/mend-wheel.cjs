// The wheel's web app cannot find one of its own packages, which lies nested inside another.
const NESTED = "file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/@deepseek-ai/" +
  "dsh-host-directory-picker-browse/package.json";

require("node:module").registerHooks({
  resolve: (specifier, context, next) =>
    next(
      specifier,
      specifier === "@deepseek-ai/dsh-host-directory-picker" ? { ...context, parentURL: NESTED } : context,
    ),
});
