// DSH serves a package's cards only if a row names the package itself.
export function apply() {}
