// The ways in which a trial that someone else recorded can say that it failed.

/** Keys are compared in lower case, without "_" and "-". */
const ERROR_KEYS = /^(?:err|errors?|error(?:message|msg|code|type)|exception|traceback|failure)$/;
const FAILED_FLAGS = /^(?:iserror|haserror|errored|failed|timeout|timedout|cancell?ed|aborted|crashed)$/;
const WORKED_FLAGS = /^(?:ok|success|succeeded|completed)$/;
const STATUS_KEYS = /^(?:status|state|statuscode|subtype)$/;
const FAILED_STATUS =
  /^(?:error.*|fail(?:ed|ure)?|timeout|timedout|cancell?ed|aborted|crashed|expired|[45]\d\d)$/;
const EXIT_KEYS = /^(?:exit|return)code$/;

/** Whether any of a record's fields says so. A recorder may end a program at a load, so then its exit code says nothing. */
export function isRecordedFailure(
  fields: readonly (readonly [string, unknown])[],
  loadedAny: boolean,
): boolean {
  return fields.some(([name, value]) => {
    const key = normalizeKey(name);
    if (ERROR_KEYS.test(key)) return Array.isArray(value) ? value.length > 0 : Boolean(value);
    if (typeof value === "object") return false;
    const text = normalizeKey(String(value));
    if (FAILED_FLAGS.test(key)) return text === "true" || (text === "1" && key !== "timeout");
    if (WORKED_FLAGS.test(key)) return text === "false" || text === "0";
    if (STATUS_KEYS.test(key)) return FAILED_STATUS.test(text);
    return EXIT_KEYS.test(key) && !loadedAny && Number(value) !== 0;
  });
}

function normalizeKey(text: string): string {
  return text.toLowerCase().replace(/[ _-]/g, "");
}
