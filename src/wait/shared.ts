import { setMaxListeners } from 'node:events';
import { CLOSED } from '../util/errors.js';
import type { Evaluator, Listener, OpenEvaluator } from './evaluator.js';

interface Entry {
  evaluator: Evaluator;
  listeners: Set<Listener>;
  closing: AbortController;
}

/** Lets waits that ask the same thing share one evaluator, which ends with the last of them. */
export class SharedEvaluators {
  private readonly entries = new Map<string, Entry>();

  /** `key` tells requests apart, and `create` makes an evaluator if there is none to share. */
  open(key: string, create: OpenEvaluator, signal: AbortSignal, listener: Listener): Evaluator {
    const existing = this.entries.get(key);
    const entry = existing?.evaluator.isShareable ? existing : this.add(key, create);
    entry.listeners.add(listener);
    signal.addEventListener('abort', () => {
      entry.listeners.delete(listener);
      if (entry.listeners.size > 0) return;
      if (this.entries.get(key) === entry) this.entries.delete(key);
      entry.closing.abort(CLOSED);
    });
    return entry.evaluator;
  }

  private add(key: string, create: OpenEvaluator): Entry {
    const listeners = new Set<Listener>();
    const closing = new AbortController();
    setMaxListeners(0, closing.signal);
    const evaluator = create(closing.signal, (missed) => listeners.forEach((listener) => listener(missed)));
    const entry = { evaluator, listeners, closing };
    this.entries.set(key, entry);
    return entry;
  }
}
