// Loaded into the service with --import: SIGUSR2 moves its wall clock by JUMP_MS, and says so in the log.
let offset = 0;

globalThis.Date = new Proxy(Date, {
  construct: (Real, args) => (args.length > 0 ? new Real(...args) : new Real(Real.now() + offset)),
  get: (Real, key) => (key === 'now' ? () => Real.now() + offset : Real[key]),
});

process.on('SIGUSR2', () => {
  offset += Number(process.env.JUMP_MS);
  console.error(JSON.stringify({ msg: 'jumped', now: Date.now() }));
});
