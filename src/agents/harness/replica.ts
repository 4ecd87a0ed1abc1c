// Writes a replica (see core/skills/replica.ts) into a private folder.
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, extname, isAbsolute, join, resolve } from "node:path";
import { stringify as stringifyToml } from "smol-toml";
import type { ReplicaContents } from "../../core/skills/replica.js";
import { EMPTY_REPOSITORY } from "./empty-repository.js";
import { writeEntries } from "./staging.js";

export class Replica {
  readonly #root: string;
  readonly #contents: ReplicaContents;

  constructor(root: string, contents: ReplicaContents) {
    this.#root = join(root, "replica");
    this.#contents = contents;
  }

  /** Where the program starts. */
  get cwd(): string {
    return this.copyOf(this.#contents.cwd);
  }

  get plugins(): string[] {
    return this.#contents.plugins.map(this.copyOf);
  }

  get variables(): Record<string, string> {
    return this.#withCopiedPaths(this.#contents.variables) as Record<string, string>;
  }

  /** Where one of the user's paths lies in the replica. */
  readonly copyOf = (path: string): string => join(this.#root, resolve(path).replace(/^(\w):/, "$1"));

  /** What the replica has of one of the user's settings files, for an adapter that must add to it. */
  settingsOf(path: string): Record<string, unknown> {
    const { values = {} } = this.#contents.settings.find((file) => file.path === path) ?? {};
    return this.#withCopiedPaths(values) as Record<string, unknown>;
  }

  /** Every link leads to a copy, so nothing of the user's is written through one. */
  async write(): Promise<void> {
    const { files, links, settings, repository } = this.#contents;
    const put = async (path: string, content: string | Uint8Array): Promise<void> => {
      await mkdir(dirname(this.copyOf(path)), { recursive: true });
      await writeFile(this.copyOf(path), content);
    };
    for (const { path, target, isFolder } of links) {
      await mkdir(dirname(this.copyOf(path)), { recursive: true });
      await mkdir(isFolder ? this.copyOf(target) : dirname(this.copyOf(target)), { recursive: true });
      await symlink(this.copyOf(target), this.copyOf(path), isFolder ? "junction" : "file");
    }
    await mkdir(this.cwd, { recursive: true });
    for (const { path, content } of files) await put(path, content);
    for (const { path } of settings) {
      const values = this.settingsOf(path);
      await put(path, extname(path) === ".toml" ? stringifyToml(values) : JSON.stringify(values));
    }
    if (repository !== null) await writeEntries(this.copyOf(repository), EMPTY_REPOSITORY);
  }

  #withCopiedPaths(value: unknown): unknown {
    if (typeof value === "string") return isAbsolute(value) ? this.copyOf(value) : value;
    if (Array.isArray(value)) return value.map((item) => this.#withCopiedPaths(item));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map((entry) => entry.map((part) => this.#withCopiedPaths(part))),
    );
  }
}
