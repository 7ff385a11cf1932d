import second from './a5be761.json' with { type: 'json' };
import third from './9f70abf.json' with { type: 'json' };

/** What each release after the first added to those before it, by its commit. */
export const ADDITIONS = { a5be761: second, '9f70abf': third };
