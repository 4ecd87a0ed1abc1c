// Does what bin/triggerfit.js does, once for each message. reused-process.js starts it.
import { main } from "../../dist/bundle/main.js";

process.on("disconnect", () => process.exit());

process.on("message", async ({ args, cwd, env, end }) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(
    process.env,
    Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)),
  );
  process.argv.splice(2, Number.POSITIVE_INFINITY, ...args);

  const exitCode = await main();
  process.stdout.write(end);
  process.stderr.write(end);
  process.send(exitCode);
});
