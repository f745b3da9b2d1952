export { examine, targets } from "./install.ts";
export { files } from "./manifest.ts";
