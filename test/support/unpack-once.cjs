// Preloaded into DSH's wheel. To load a native addon, it copies or compares 80 MB at each start; this lets it do so once.
const fs = require("node:fs");
const { join } = require("node:path");
const process = require("node:process");

const { dlopen, env: { PKG_NATIVE_CACHE_PATH: cache } } = process;
let unpackAndLoad, loaded;

function load(module, path, ...flags) {
  if (!unpackAndLoad || !path.startsWith("/snapshot/")) return dlopen(module, loaded = path, ...flags);
  const { createHash } = require("node:crypto");
  const note = join(cache, createHash("sha256").update(fs.readFileSync(path)).digest("hex"));
  if (fs.existsSync(note)) return dlopen(module, fs.readFileSync(note, "utf8"), ...flags);
  // It ends by calling this function with the copy's path.
  unpackAndLoad(module, path, ...flags);
  fs.writeFileSync(`${note}.${process.pid}`, loaded);
  fs.renameSync(`${note}.${process.pid}`, note);
}

Object.defineProperty(process, "dlopen", { get: () => load, set: (wrapper) => unpackAndLoad = wrapper });
