// A git repository with one empty commit. Written directly, it needs no git and is the same in every trial,
// which matters since agents put the latest commit into a prompt that should be cached.
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import type { Fixture } from "../../core/skills/source.js";

const AUTHOR = "dev <dev@example.com> 1767225600 +0000";

function gitObject(type: string, text: string): { id: string; file: [string, Buffer] } {
  const bytes = `${type} ${text.length}\0${text}`;
  const id = createHash("sha1").update(bytes).digest("hex");
  return { id, file: [`objects/${id.slice(0, 2)}/${id.slice(2)}`, deflateSync(bytes)] };
}

const tree = gitObject("tree", "");
const commit = gitObject(
  "commit",
  `tree ${tree.id}\nauthor ${AUTHOR}\ncommitter ${AUTHOR}\n\nInitial commit\n`,
);
const files: [string, Buffer | string][] = [
  ["HEAD", "ref: refs/heads/main\n"],
  ["refs/heads/main", `${commit.id}\n`],
  tree.file,
  commit.file,
];

export const EMPTY_REPOSITORY: Fixture["entries"] = files.map(([path, content]) => ({
  path: `.git/${path}`,
  content: Buffer.from(content),
  mode: 0o644,
}));
