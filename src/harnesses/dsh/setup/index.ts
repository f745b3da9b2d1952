export { examine } from "./doctor.ts";
export { targets } from "./install.ts";
export { files } from "./manifest.ts";
