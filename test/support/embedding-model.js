import { join } from "node:path";
import { filesFromHub, HUB_MODEL } from "#src/agents/local/model-files.js";
import { ROOT } from "./project.js";

const cacheDir = join(ROOT, "node_modules/.cache/triggerfit");

export const MODEL_ENV = { TRIGGERFIT_CACHE_DIR: cacheDir };
export const MODEL_FOLDER = join(cacheDir, "models", HUB_MODEL);
export const hub = {
  endpoint: process.env.HF_ENDPOINT || "https://huggingface.co",
  cacheDir,
  offline: false,
  signal: new AbortController().signal,
  onDownload: () => {},
};

// Only a hub that cannot be reached excuses a test. A wrong checksum fails it.
export const unreachable = await filesFromHub(hub).then(
  () => null,
  (error) =>
    /could not be reached|answered \d+/.test(error.message) ? error.message : Promise.reject(error),
);
if (unreachable) console.warn(`Skipping what needs the embedding model: ${unreachable}`);
