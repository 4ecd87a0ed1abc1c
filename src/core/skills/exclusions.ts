const EXCLUSION =
  /^(?:not|never|avoid|skip|do not|don't|does not|doesn't)\b|\b(?:do(?:es)? not|don't|doesn't|never) (?:use|trigger|invoke|activate|load|apply)\b|\b(?:is|it's) not (?:for|meant|intended)\b|\buse\b.*\binstead\b(?! of)|\b(?:use|see|belongs? to) (?:the )?`?[a-z\d]+(?:-[a-z\d]+)+`?(?: skill| first)?[.;)]/i;

/** Whether an English sentence says what a skill is not for, or sends the reader to another skill. */
export function isExclusion(sentence: string): boolean {
  return (
    EXCLUSION.test(sentence) && !/^use (?:this skill |it )?(?:when|whenever|for|to|if)\b/i.test(sentence)
  );
}
