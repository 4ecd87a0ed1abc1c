/** Matches a heading or a lead-in that opens a list of a skill's uses, such as "When to use". */
export const OPENS_USES =
  /^when (?:to|should \w+) (?:use|invoke|apply|trigger|activate|reach)|^when this (?:skill )?applies|^use cases|^(?:use|invoke|trigger|activate) (?:(?:this skill|this|it) )?(?:when|whenever|for|if|to)\b/i;

export function listsUses(body: string): boolean {
  return body.split("\n").some((line) => OPENS_USES.test(line.replace(/^\W+/, "")));
}
