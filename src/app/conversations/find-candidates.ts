import type { ConversationProgram, ImportCandidate, ImportSkill } from "../../core/cases/imported.js";
import type { Environment } from "../../io/environment.js";

export interface FindOptions {
  programs: readonly ConversationProgram[];
  /** A transcript or a folder of them, which are read whatever project they are of. */
  path: string | undefined;
  allProjects: boolean;
  projectRoot: string;
  home: string;
  env: Environment;
  skills: readonly ImportSkill[];
  /** Whether it is already a case, waiting or dropped. It then takes no place under the limits. */
  isKnown(candidate: ImportCandidate): boolean;
  signal: AbortSignal;
  onProgress(progress: { bytesRead: number; bytes: number }): void;
  warn(message: string): void;
}

export interface FoundCandidates {
  /** Invoked, then loaded, then none. */
  candidates: ImportCandidate[];
  /** One row for each place that was looked in, also if it has no conversation. */
  read: { from: ConversationProgram; folder: string; conversations: number; bytes: number }[];
  /** Conversations that were passed over as another project's. */
  otherProjects: number;
  skipped: { brokenLines: number; unknownRows: number; longRequests: number };
  known: number;
  /** Candidates over the limits. */
  leftOut: number;
}

export async function findCandidates(_options: FindOptions): Promise<FoundCandidates> {
  const skipped = { brokenLines: 0, unknownRows: 0, longRequests: 0 };
  return { candidates: [], read: [], otherProjects: 0, skipped, known: 0, leftOut: 0 };
}
