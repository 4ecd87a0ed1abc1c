// What a program lists in replicas of the user's set-up. It is started once for each, and once for its login.
import type { ListedSkill, ProviderStatus } from "../../core/ports.js";
import type { ListingEntry } from "../../core/skills/listing.js";
import type { ReplicaContents } from "../../core/skills/replica.js";
import { type CapturedRequest, captureRequest, entriesIn } from "./capture.js";
import type { Harness } from "./harness.js";
import { versionIn, withStartupTimeout } from "./inspection.js";

export interface ReplicaListings {
  status: ProviderStatus;
  model: string | null;
  /** For each replica, its list, or why that could not be seen. */
  listings: (ListingEntry[] | Error)[];
}

/** `skills` are some that may be listed. Each replica is gathered only when its turn comes, to spare memory. */
export async function listInReplicas(
  harness: Harness,
  replicas: readonly (() => ReplicaContents)[],
  skills: readonly ListedSkill[],
  signal: AbortSignal,
): Promise<ReplicaListings> {
  const { adapter, options } = harness;
  const ask = (args: string[]): Promise<string> =>
    withStartupTimeout(harness, signal, (deadline) => harness.ask(args, deadline));
  const login = await adapter.login(ask, options.baseUrl, options.model);
  const listings: ReplicaListings["listings"] = [];
  let seen: CapturedRequest | undefined;
  for (const gather of replicas) {
    const capture = await withStartupTimeout(harness, signal, (deadline) =>
      captureRequest(harness, { replica: gather() }, deadline, login.problem !== null),
    );
    listings.push(entriesIn(adapter, capture, skills));
    if (capture instanceof Error) break;
    seen ??= capture;
  }
  const version = seen?.version ?? versionIn(harness, await ask(["--version"]));
  return { status: { version, ...login }, model: seen?.model ?? options.model ?? null, listings };
}
