// Reads one transcript, and hands what happened in it to a tracker.
import type { ConversationFormat } from "../../agents/conversations/format.js";
import type { ConversationEvent, RequestTracker } from "../../core/cases/conversation.js";
import { parseRow, type ReadContext, readTranscriptLines } from "./rows.js";

/** Small enough that a chunk of short prompts takes well under a second, after which Ctrl-C is noticed. */
const CHUNK_BYTES = 128 * 1024;
const LINE_START = 2048;

export interface Skipped {
  brokenLines: number;
  unknownRows: number;
  longRequests: number;
}

interface TranscriptContext extends ReadContext {
  /** It adds to these counts. */
  skipped: Skipped;
  onBytes(bytes: number): void;
}

export async function readTranscript(
  path: string,
  format: ConversationFormat,
  tracker: RequestTracker,
  context: TranscriptContext,
): Promise<void> {
  const { skipped, onBytes } = context;
  const reader = format.createReader();
  const track = (events: readonly ConversationEvent[]): void => {
    for (const event of events) tracker.add(event);
  };
  const endRequest = (): void => {
    track(reader.flush());
    tracker.end();
  };

  for await (const { lines, bytes } of readTranscriptLines(path, CHUNK_BYTES, context)) {
    for (const line of lines) {
      const row = parseRow(line);
      if (row) {
        const events = reader.read(row);
        if (events) track(events);
        else skipped.unknownRows++;
        continue;
      }
      // What follows a lost prompt must not count for the request before it.
      const isPrompt = format.promptLine.test(line.text.slice(0, LINE_START));
      if (isPrompt) endRequest();
      if (!line.isTooLong) skipped.brokenLines++;
      else if (isPrompt) skipped.longRequests++;
    }
    onBytes(bytes);
  }
  endRequest();
}
