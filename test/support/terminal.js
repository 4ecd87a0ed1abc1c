// Runs a program in a real pseudo-terminal, which `script` of util-linux makes.
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";

export const HAS_TERMINAL = process.platform === "linux";
export const PATIENCE = { timeout: 45_000, interval: 50 };

/** `line` is for a shell. `options` are its `cwd` and its whole `env`. */
export function startInTerminal(line, options, columns = 80) {
  const child = execa("script", ["-qfec", `stty cols ${columns} rows 40; ${line}`, "/dev/null"], {
    ...options,
    extendEnv: false,
    reject: false,
    buffer: false,
  });
  onTestFinished(() => void child.kill());
  let [raw, seen] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (text) => {
    raw += text;
  });
  const screen = () => stripVTControlCharacters(raw).replaceAll("\r", "");
  const until = (isMet, interval = PATIENCE.interval) =>
    vi.waitUntil(isMet, { ...PATIENCE, interval }).catch((cause) => {
      throw new Error(`It did not go on from:\n${screen().slice(-2000)}`, { cause });
    });
  const send = (keys) => child.stdin.write(keys);
  return {
    child,
    screen,
    raw: () => raw,
    until,
    send,
    /** Waits for `text` to be shown after the last answer, and then types `keys`. */
    async answer(text, keys) {
      await until(() => screen().includes(text, seen));
      seen = screen().length;
      send(keys);
    },
  };
}
