import type { IncomingMessage, Server } from 'node:http';
import type { Socket } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import type { Logger } from 'pino';
import { now } from '../util/async.js';
import { RequestError } from '../util/errors.js';
import { rawRefusal } from './respond.js';

/** The share of descriptors that is kept back for the API server, the targets of checks, and files. */
const RESERVED_SHARE = 1 / 8;
const MIN_RESERVED = 64;
/** Waits may hold this share of the callers' connections. The rest carry the 429s and /healthz. */
const WAITS_SHARE = 7 / 8;
const WARN_EVERY_MS = 10_000;

/** This process's limit on open files. Node has already raised it as far as it may. */
export function descriptorLimit(): number {
  const report = process.report.getReport() as { userLimits?: { open_files?: { soft: number | 'unlimited' } } };
  const limit = report.userLimits?.open_files?.soft;
  return typeof limit === 'number' ? limit : Infinity;
}

/**
 * Keeps callers from using up the file descriptors. With none left, Node resets each new connection without a word,
 * and the waits that are open can no longer reach their cluster.
 */
export class DescriptorGuard {
  private readonly maxConnections: number;
  private readonly maxWaits: number;
  private warnedAt = -Infinity;

  constructor(
    private readonly limit: number,
    private readonly log: Logger,
  ) {
    this.maxConnections = Math.max(2, Math.floor(Math.min(limit - MIN_RESERVED, limit * (1 - RESERVED_SHARE))));
    this.maxWaits = Math.floor(this.maxConnections * WAITS_SHARE);
  }

  /** Refuses a new wait if the open ones hold all the descriptors that waits may have. */
  admitWait(openWaits: number): void {
    if (openWaits >= this.maxWaits) throw this.refuse();
  }

  /** Counts the connections. When there are too many, it refuses the oldest one that has sent no request yet. */
  watch(server: Server): void {
    const silent = new Set<Socket>();
    let connections = 0;
    function onClose(): void {
      connections--;
    }
    function forget(this: Socket): void {
      silent.delete(this);
    }
    server.on('connection', (socket: Socket) => {
      connections++;
      socket.on('close', onClose);
      if (connections > this.maxConnections) this.makeRoom(server, silent);
    });
    server.on(server instanceof TlsServer ? 'secureConnection' : 'connection', (socket: Socket) => {
      silent.add(socket);
      socket.on('close', forget);
    });
    server.on('request', ({ socket }: IncomingMessage) => silent.delete(socket));
    // Connections that can't be answered yet, such as those in a TLS handshake, may take half of the reserve.
    server.maxConnections = Math.floor((this.maxConnections + this.limit) / 2);
  }

  private makeRoom(server: Server, silent: Set<Socket>): void {
    const refusal = this.refuse();
    server.closeIdleConnections();
    const [oldest] = silent;
    if (!oldest) return;
    silent.delete(oldest);
    oldest.write(rawRefusal(refusal), () => oldest.destroy());
  }

  private refuse(): RequestError {
    if (now() - this.warnedAt > WARN_EVERY_MS) {
      this.warnedAt = now();
      const remedy = 'raise the limit on open files (ulimit -n, LimitNOFILE)';
      this.log.warn({ limit: this.limit, max_waits: this.maxWaits, remedy }, 'out of file descriptors');
    }
    const message = `untild is near its limit of ${this.limit} file descriptors; repeat later, or raise its ulimit -n`;
    return new RequestError(message, 429, 'TooManyWaits');
  }
}
