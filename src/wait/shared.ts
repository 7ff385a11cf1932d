import type { Notify, OpenProbe, Probe } from '../checks/shared/result.js';

/** Waits that ask the same thing share one probe, and so one verdict for each object. Each still takes its own look. */
export class SharedProbes {
  private readonly open = new Map<string, { probe: Probe; listeners: Set<Notify> }>();

  share(key: string, open: OpenProbe): OpenProbe {
    return (notify) => {
      let entry = this.open.get(key);
      if (!entry) {
        const all = new Set<Notify>();
        entry = { listeners: all, probe: open((gap) => all.forEach((listener) => listener(gap))) };
        this.open.set(key, entry);
      }
      const { probe, listeners } = entry;
      listeners.add(notify);
      return {
        look: () => probe.look(),
        verdict: () => probe.verdict(),
        close: () => {
          if (!listeners.delete(notify) || listeners.size > 0) return;
          this.open.delete(key);
          probe.close();
        },
      };
    };
  }
}
