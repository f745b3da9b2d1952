// Installs llama.cpp, a small model and chat templates that have tools into .cache/local, once.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { ROOT } from "../../.ci/setup.mjs";

const MODEL_NAME = "HuggingFaceTB/SmolLM2-135M-Instruct";
const FOLDER = join(ROOT, ".cache/local");
const PREFIX = join(FOLDER, "env");
const LIBRARIES = join(FOLDER, "python");

export const SERVER = join(PREFIX, "bin/llama-server");
export const MODEL = join(FOLDER, "model.gguf");
export const templateFile = (name) => join(LIBRARIES, "trl/chat_templates", `${name}.jinja`);

export function install() {
  const env = { ...process.env, PYTHONPATH: LIBRARIES, HF_HUB_CACHE: join(FOLDER, "hub") };
  const run = (program, ...args) => execFileSync(program, args, { env, stdio: "inherit" });
  if (!existsSync(SERVER)) {
    if (spawnSync("micromamba", ["--version"]).error) {
      throw new Error("Put micromamba on the PATH, then run this again.");
    }
    run("micromamba", "create", "-qy", "-p", PREFIX, "--override-channels", "-c", "conda-forge", "llama.cpp");
  }
  if (existsSync(MODEL)) return;
  const pip = (...args) => run("python3", "-m", "pip", "install", "-qU", "--target", LIBRARIES, ...args);
  pip("gguf", "huggingface_hub", "safetensors", "ml_dtypes");
  // For its templates alone; its dependencies include torch.
  pip("--no-deps", "trl");
  run("python3", join(ROOT, "test/local/write-gguf.py"), MODEL_NAME, MODEL);
}
