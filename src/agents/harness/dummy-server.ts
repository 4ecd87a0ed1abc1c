import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { SessionSetup } from "./adapter.js";

/** A server of ours on loopback, in place of the model's, for as long as `work` takes. */
export async function withDummyServer<T>(
  onRequest: RequestListener,
  work: (server: NonNullable<SessionSetup["server"]>) => Promise<T>,
): Promise<T> {
  const server = createServer(onRequest);
  try {
    await once(server.listen(0, "127.0.0.1"), "listening");
    return await work({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, isDummy: true });
  } finally {
    server.close().closeAllConnections();
  }
}
