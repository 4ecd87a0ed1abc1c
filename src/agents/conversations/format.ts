// How a program saves its conversations. A transcript is the file of one conversation, with a JSON row on each line.
import type { ConversationEvent } from "../../core/cases/conversation.js";
import type { Environment } from "../../io/environment.js";

export type Row = Readonly<Record<string, unknown>>;

/** What the first rows of a transcript say about it. */
export interface TranscriptHeader {
  /** The folder that the conversation was started in, if the rows name it. */
  cwd: string | undefined;
  /** Its prompts were written by a model. */
  isSubagent: boolean;
}

/** Reads the rows of one transcript, in order. */
export interface RowReader {
  /** Null for a row of a type that it does not know. */
  read(row: Row): ConversationEvent[] | null;
  /** The events that it has held back to see what follows. */
  flush(): ConversationEvent[];
}

export interface ConversationFormat {
  /** Where the transcripts are. Only the first is always there. */
  folders(home: string, env: Environment): [string, ...string[]];
  /** Matches a transcript's path within such a folder, with forward slashes. */
  transcriptPath: RegExp;
  /** How many folders deep that may be. */
  depth: number;
  /** Null unless the row shows that the transcript is this program's. */
  headerOf(row: Row): TranscriptHeader | null;
  /** For a transcript with no `cwd`: whether its place says that it is of the project at one of the paths `roots`. */
  isFiledUnder(path: string, roots: readonly string[]): boolean;
  /** Matches the start of a line that holds a prompt, for a line that cannot be parsed. */
  promptLine: RegExp;
  createReader(): RowReader;
}
