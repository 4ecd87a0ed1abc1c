import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../core/errors.js";
import { digest } from "../../util/digest.js";
import { memoizeByObject } from "../../util/memoize.js";
import { type DownloadOptions, download } from "./download.js";

export const HUB_MODEL = "Xenova/all-MiniLM-L6-v2";

// Pinned, so that scores do not move when the hub's copy does.
const REVISION = "751bff37182d3f1213fa05d7196b954e230abad9";
const HUB_FILES = {
  tokenizerConfig: [
    "tokenizer_config.json",
    "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
  ],
  tokenizer: ["tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"],
  weights: ["onnx/model_quantized.onnx", "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"],
} as const;
const WEIGHT_PATHS = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
// The first file is tiny, so a network that swallows requests is found out early.
const SMALL_FILE_SECONDS = 20;
const LARGE_FILE_SECONDS = 600;

/** The weights take a tenth of a second to hash, so it is done once. */
const sha256 = memoizeByObject((bytes: Uint8Array) => digest(bytes, 64));

export type ModelFiles = Record<keyof typeof HUB_FILES, Uint8Array>;

export interface HubOptions extends DownloadOptions {
  endpoint: string;
  cacheDir: string;
  offline: boolean;
}

export async function filesFromHub(hub: HubOptions): Promise<ModelFiles> {
  let announced = false;
  const get = async ([name, checksum]: readonly [string, string], seconds: number): Promise<Uint8Array> => {
    const path = join(hub.cacheDir, "models", HUB_MODEL, name);
    const cached = await readFile(path).catch(() => null);
    if (cached && sha256(cached) === checksum) return cached;
    if (hub.offline) throw new Error("it is not downloaded yet, and HF_HUB_OFFLINE is set");
    if (!announced) hub.onDownload(`Downloading ${HUB_MODEL} (24 MB, once) to ${hub.cacheDir}`);
    announced = true;

    const url = `${hub.endpoint.replace(/\/$/, "")}/${HUB_MODEL}/resolve/${REVISION}/${name}`;
    const bytes = await download(url, seconds, hub);
    if (sha256(bytes) !== checksum) throw new Error(`the downloaded ${name} has the wrong checksum`);
    const temporary = `${path}.${randomUUID()}`;
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(temporary, bytes);
      await rename(temporary, path);
    } catch (error) {
      await rm(temporary, { force: true }).catch(() => {});
      hub.onDownload(`Could not keep ${name} for next time (${messageOf(error)}). Set TRIGGERFIT_CACHE_DIR.`);
    }
    return bytes;
  };
  return {
    tokenizerConfig: await get(HUB_FILES.tokenizerConfig, SMALL_FILE_SECONDS),
    tokenizer: await get(HUB_FILES.tokenizer, LARGE_FILE_SECONDS),
    weights: await get(HUB_FILES.weights, LARGE_FILE_SECONDS),
  };
}

export async function filesFromFolder(folder: string): Promise<ModelFiles> {
  if (!existsSync(folder)) throw new Error("there is no such folder");
  const weights = WEIGHT_PATHS.map((place) => join(folder, place)).find(existsSync);
  if (!weights) throw new Error(`the folder has none of ${WEIGHT_PATHS.join(", ")}`);
  return {
    tokenizerConfig: await readFile(join(folder, HUB_FILES.tokenizerConfig[0])),
    tokenizer: await readFile(join(folder, HUB_FILES.tokenizer[0])),
    weights: await readFile(weights),
  };
}

/** Stands for the files in the keys of cached trials. */
export function checksumOf({ tokenizerConfig, tokenizer, weights }: ModelFiles): string {
  return [tokenizerConfig, tokenizer, weights].map((file) => sha256(file).slice(0, 32)).join();
}

export function hasHubWeights({ weights }: ModelFiles): boolean {
  return sha256(weights) === HUB_FILES.weights[1];
}

export function isHubModel(files: ModelFiles): boolean {
  return Object.entries(HUB_FILES).every(
    ([part, [, checksum]]) => sha256(files[part as keyof ModelFiles]) === checksum,
  );
}
