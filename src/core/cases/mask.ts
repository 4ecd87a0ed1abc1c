// Hides what is private in a request from a past conversation. Each pattern can start only where a word does,
// or looks at a bounded stretch, so that the time is linear.
import { createRedactor, REDACTED, type Redact } from "../../util/secrets.js";

const ASSIGNED = String.raw`(?: (?:for|of|to|on) (?:the |my |our )?\S{1,60})?(?:["']? {0,3}[:=] {0,3}| (?:is|was):? {1,3})`;
const VALUE = String.raw`"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s.,;](?:\S*[^\s.,;])?`;
const PASSWORD = new RegExp(
  `((?:pass(?:word|phrase|code|wd)|(?<![a-z])(?:pwd|pw)|_pass)${ASSIGNED})(${VALUE})`,
  "gi",
);
const OTHER_SECRET = new RegExp(`((?:(?<![a-z])|api)(?:key|token|secret|pin)${ASSIGNED})(${VALUE})`, "gi");
/** As in "the password is wrong". */
const ORDINARY_WORD =
  /^(?:an?|the|my|not|no|in|on|too|still|being|now|also|always|never|wrong|(?:in)?(?:correct|valid)|missing|empty|blank|weak|reset|set|sent|shown|[a-z]{3,}ed)[?!]?$/i;
const CURL_USER = /(?<=(?:^|\s)(?:-u|--user) ["']?[\w.@-]{1,60}:)(?!\d{1,5}\s)[^\s"']{4,}/g;
const MYSQL_PASSWORD = /(\b(?:mysql|mariadb)[a-z-]{0,10} (?:[^\n]{0,200}? )?-p)\S+/g;

/** Not the user "git" of a remote, nor an image such as logo@2x.png. */
const EMAIL =
  /(?<![\p{L}\p{N}_.+%-])(?!git@)[\p{L}\p{N}_.+%-]+@(?!\dx\.)(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,}/gu;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
const IPV4 = new RegExp(String.raw`(?<![\da-z]|\d\.)(?:${OCTET}\.){3}${OCTET}(?!\.?\d)`, "gi");
const IPV6 = /(?<!\w)[\da-f]{4}(?::[\da-f]{0,4}){1,6}:[\da-f]{1,4}(?!\w)/gi;

const USER_NAME = String.raw`[\p{L}\p{N}_@-]+(?:\.[\p{L}\p{N}_@-]+){0,5}`;
/** Not within a relative path or a URL, but after an escaped line break or a flag such as -I. */
const PATH_START = String.raw`(?:(?<![\w.~-])|(?<=\\[nt]|-[A-Z]))`;
const HOMES = [
  new RegExp(
    String.raw`\b[A-Za-z]:[\\/]{1,4}[Uu]sers[\\/]{1,4}${USER_NAME}(?: ${USER_NAME}(?=[\\/]))?`,
    "gu",
  ),
  new RegExp(String.raw`${PATH_START}(?:/[\w-]{1,30}){0,3}?/(?:home|Users)/${USER_NAME}`, "gu"),
];

const HEXADECIMAL = /(?<![\da-f])(?:[\da-f]{32,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/gi;
const BASE64 = /(?<![\w+/-])[\w+/-]{24,}={0,2}/g;
const ALPHANUMERIC = /(?<![\da-z])[\da-z]{24,}/gi;
const THREE_NUMBERS = /^(?:\D*\d+(?!\d)){3}/;
const CHANGE_OF_KIND = /[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])/g;
/** Random letters and digits change their kind at about 45% of places, and a name in camel case at under 20%. */
const RANDOM_SHARE = 0.25;

/** `secrets` are values that are known to be secret, and `home` is this user's home folder. */
export function createMask(secrets: readonly string[], home: string): Redact {
  const redact = createRedactor(secrets);
  const homes = [...patternsOfHome(home), ...HOMES];
  return (text) => {
    const withoutKeys = redact(text)
      .replace(PASSWORD, (all, name, value) => (ORDINARY_WORD.test(value) ? all : name + REDACTED))
      .replace(OTHER_SECRET, (all, name, value) => (looksSecret(value) ? name + REDACTED : all))
      .replace(CURL_USER, REDACTED)
      .replace(MYSQL_PASSWORD, `$1${REDACTED}`);
    return homes
      .reduce((left, pattern) => left.replace(pattern, "~"), withoutKeys)
      .replace(EMAIL, "[email]")
      .replace(IPV4, "[address]")
      .replace(IPV6, (found) => (isIpv6(found) ? "[address]" : found))
      .replace(HEXADECIMAL, REDACTED)
      .replace(BASE64, maskIfRandom)
      .replace(ALPHANUMERIC, (word) => (THREE_NUMBERS.test(word) ? REDACTED : maskIfRandom(word)));
  };
}

function patternsOfHome(home: string): RegExp[] {
  const path = home.replace(/[\\/]$/, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return path.length > 2 ? [new RegExp(String.raw`${PATH_START}${path}(?!\.?[\w-])`, "g")] : [];
}

/** "Key" and "token" have many meanings, so the value must have a digit. */
function looksSecret(value: string): boolean {
  return value.length >= 4 && /\d/.test(value);
}

/** Not a time such as 2025:12:30, nor a name such as face::add. */
function isIpv6(text: string): boolean {
  return /\d/.test(text) && (text.includes("::") || text.split(":").length === 8);
}

function maskIfRandom(token: string): string {
  const changes = token.match(CHANGE_OF_KIND)?.length ?? 0;
  const isRandom = changes >= RANDOM_SHARE * token.length && (token.length >= 32 || /\d/.test(token));
  return isRandom ? REDACTED : token;
}
