// Finds candidate cases in past conversations. It writes nothing, and sends nothing anywhere.
import { CONVERSATION_FORMATS } from "../../agents/conversations/formats.js";
import { CandidateSelection } from "../../core/cases/candidate-selection.js";
import { RequestTracker } from "../../core/cases/conversation.js";
import type { ConversationProgram, ImportCandidate, ImportSkill } from "../../core/cases/imported.js";
import { createMask } from "../../core/cases/mask.js";
import { createSkillLookup } from "../../core/cases/skill-lookup.js";
import { memoize } from "../../util/memoize.js";
import { secretsIn } from "../../util/secrets.js";
import { findTranscripts, type SearchOptions } from "./find-transcripts.js";
import type { ListedFile } from "./list-files.js";
import { readTranscript, type Skipped } from "./read-transcript.js";

export interface FindOptions extends SearchOptions {
  skills: readonly ImportSkill[];
  /** Given if only these skills' candidates are wanted, beside those of no skill. */
  only?: readonly string[];
  /** Whether it is already a case, or has been reviewed. It then takes no place under the limits. */
  isKnown(candidate: ImportCandidate): boolean;
  /** Called for each chunk that is read. Both numbers are 0 while the transcripts are still being found. */
  onProgress(progress: { bytesRead: number; bytes: number }): void;
}

export interface FoundCandidates {
  /** Invoked, then loaded, then none. */
  candidates: ImportCandidate[];
  /** One row for each place that was looked in, also if it has no conversation. */
  read: { from: ConversationProgram; folder: string; conversations: number; bytes: number }[];
  /** Conversations that were passed over as another project's. */
  otherProjects: number;
  skipped: Skipped;
  known: number;
  /** Candidates over the limits. */
  leftOut: number;
}

export async function findCandidates(options: FindOptions): Promise<FoundCandidates> {
  const { skills, env, home, signal, warn, only, isKnown, onProgress } = options;
  signal.throwIfAborted();
  const { places, otherProjects } = await findTranscripts(options, () =>
    onProgress({ bytesRead: 0, bytes: 0 }),
  );
  // The latest come first, since the first candidates are the ones that are kept.
  const transcripts = places
    .flatMap(({ from, files }) => files.map((file) => ({ ...file, from })))
    .sort((a, b) => b.modifiedMs - a.modifiedMs);

  const mask = createMask(secretsIn(env), home);
  const lookUpFor = memoize((from: ConversationProgram) => createSkillLookup(skills, from));
  const selection = new CandidateSelection(skills, isKnown);
  const skipped = { brokenLines: 0, unknownRows: 0, longRequests: 0 };
  const bytes = bytesOf(transcripts);
  let bytesRead = 0;
  const onBytes = (more: number): void => {
    // A conversation that is still going on has grown since it was listed.
    bytesRead = Math.min(bytesRead + more, bytes);
    onProgress({ bytesRead, bytes });
  };

  for (const { path, from } of transcripts) {
    const tracker = new RequestTracker({
      from,
      mask,
      lookUp: lookUpFor(from),
      onCandidate: (candidate) => {
        if (candidate.skill === null || (only?.includes(candidate.skill) ?? true)) selection.add(candidate);
      },
      onLongRequest: () => skipped.longRequests++,
    });
    await readTranscript(path, CONVERSATION_FORMATS[from], tracker, { signal, warn, skipped, onBytes });
  }

  const read = places.map(({ from, folder, files }) => ({
    from,
    folder,
    conversations: files.length,
    bytes: bytesOf(files),
  }));
  return { ...selection.result(), read, otherProjects, skipped };
}

function bytesOf(files: readonly ListedFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}
