/** Environment variables. The command line and the library hand them down, and nothing else reads `process.env`. */
export type Environment = Readonly<Record<string, string | undefined>>;
