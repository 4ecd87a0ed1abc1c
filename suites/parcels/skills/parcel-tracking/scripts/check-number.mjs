// Exits 0 if a Heron Post number is well formed, and 1 if not.
const [, digits, last] = /^HP(\d{6})(\d)$/.exec(process.argv[2] ?? "") ?? [];
const weighted = [...(digits ?? "")].reduce((sum, digit, index) => sum + digit * (index + 1), 5);
process.exit(digits && weighted % 10 === Number(last) ? 0 : 1);
