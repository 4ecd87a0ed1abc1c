import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, Pool, type RequestInit, request } from "undici";
import type { Environment } from "./environment.js";
import type { HttpClient } from "./http.js";
import { failureReason, ProxyError } from "./network-errors.js";
import { isLoopback, type ProxySettings, proxySettingsIn } from "./proxy.js";

const TUNNEL_TIMEOUT_MS = 30_000;

export function undiciClient(env: Environment, maxResponseSize: number | undefined): HttpClient {
  // By default undici gives up after five minutes of silence, and a model may take longer.
  const limits = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize };
  const direct = new Agent(limits);
  let remote: Dispatcher | undefined;
  // The route is chosen for each redirect anew. A bad proxy setting must not stop a request that needs no proxy.
  const dispatcher = direct.compose(() => (options, handler) => {
    if (isLoopback(options.origin ?? "")) return direct.dispatch(options, handler);
    if (!remote) {
      const settings = proxySettingsIn(env);
      remote = settings ? proxyAgent(settings, limits) : direct;
    }
    return remote.dispatch(options, handler);
  });
  return {
    // undici's types for `fetch` are its own copy of Node's.
    fetch: (url, init) =>
      fetch(url as URL, { ...(init as RequestInit), dispatcher }) as unknown as Promise<Response>,
    request: (url, options) => request(url, { ...options, dispatcher }),
  };
}

function proxyAgent(settings: ProxySettings, limits: Pool.Options): Dispatcher {
  const options = {
    ...settings,
    // Many proxies allow a tunnel to port 443 alone, so an http:// request is sent to the proxy as it is.
    proxyTunnel: false,
    // undici does not pass the limits on to the connections of such requests.
    factory: (origin: string | URL, given: object) => new Pool(origin, { ...given, ...limits }),
    clientFactory: (proxy: URL, given: object) =>
      new TunnelPool(proxy, { ...given, headersTimeout: TUNNEL_TIMEOUT_MS }),
  };
  // undici 6 warns on stderr that this class is experimental. It is stable in undici 7, which needs Node 20.18.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return new EnvHttpProxyAgent(options);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Asks a proxy for tunnels. Left with its own error for a proxy that hangs up, undici asks again without end. */
class TunnelPool extends Pool {
  override async connect(options: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> {
    const tunnel = await super.connect(options).catch((error: unknown) => {
      throw new ProxyError(`the proxy did not answer: ${failureReason(error)}`);
    });
    if (tunnel.statusCode === 200) return tunnel;
    tunnel.socket.on("error", () => {}).destroy();
    throw new ProxyError(`the proxy refused the connection with ${tunnel.statusCode}`);
  }
}
