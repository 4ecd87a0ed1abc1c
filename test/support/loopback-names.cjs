// Loaded with --require. Every host name then leads to 127.0.0.1, so a test's server can pass for a remote one.
const dns = require("node:dns");

const { lookup } = dns;
dns.lookup = (_name, ...rest) => lookup("127.0.0.1", ...rest);
