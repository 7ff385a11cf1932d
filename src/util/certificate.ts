import { X509Certificate } from 'node:crypto';
import { timestamp } from './text.js';

/** Why a certificate is not valid at this time, as in "expired on 2026-01-05T07:45:16Z". Undefined if it is. */
export function whyNotValid(pem: string | Buffer): string | undefined {
  const { validFrom, validTo } = new X509Certificate(pem);
  const [from, to] = [Date.parse(validFrom), Date.parse(validTo)];
  if (Date.now() > to) return `expired on ${timestamp(to)}`;
  return Date.now() < from ? `is not valid until ${timestamp(from)}` : undefined;
}
