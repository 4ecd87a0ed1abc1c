// What HTTP_PROXY, HTTPS_PROXY and NO_PROXY say. As in curl, the lower-case name comes first.
import type { Environment } from "./environment.js";
import { ProxyError } from "./network-errors.js";

const LOOPBACK = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

export interface ProxySettings {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** Null if no proxy is set. It throws if one cannot be used. */
export function proxySettingsIn(env: Environment): ProxySettings | null {
  const [httpProxy, httpsProxy] = [proxyUrlIn(env, "HTTP_PROXY"), proxyUrlIn(env, "HTTPS_PROXY")];
  if (!httpProxy && !httpsProxy) return null;
  // For curl and most other tools, "example.com" also stands for its subdomains. undici needs both spelt out.
  const hosts = (env.no_proxy || env.NO_PROXY || "").split(/[,\s]+/).filter(Boolean);
  const noProxy = hosts.flatMap((host) => (/^[.*]/.test(host) ? host : [host, `.${host}`])).join();
  return { httpProxy, httpsProxy, noProxy };
}

/** A proxy cannot reach a server on this machine, such as a local model's, so these go direct. */
export function isLoopback(url: string | URL): boolean {
  return LOOPBACK.test(new URL(url).hostname);
}

function proxyUrlIn(env: Environment, upperCase: string): string {
  const name = [upperCase.toLowerCase(), upperCase].find((one) => env[one]?.trim());
  if (!name) return "";
  const given = env[name]?.trim() ?? "";
  const url = given.includes("://") ? given : `http://${given}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return url;
  // The value is not quoted, since it may hold a password.
  throw new ProxyError(`${name} does not name an HTTP proxy. Write it as http://host:port, or unset it`);
}
