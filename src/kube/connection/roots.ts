// kubectl trusts the system's certificate store. Node 20 has no way to read it, so we look where Go looks.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { rootCertificates } from 'node:tls';

/** The CA bundles of Debian, Red Hat (two), SUSE and Alpine. The first that exists is used. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const DIRECTORIES = ['/etc/ssl/certs', '/etc/pki/tls/certs'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** A store may hold dangling links, folders and files that only root can read. They are skipped. */
function orNothing(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** The system's roots and Node's own, as PEM. */
export function systemRoots(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS } = process.env;
  const directories = SSL_CERT_DIR ? SSL_CERT_DIR.split(delimiter) : DIRECTORIES;
  const files = [
    SSL_CERT_FILE || BUNDLES.find((path) => existsSync(path)),
    NODE_EXTRA_CA_CERTS,
    ...directories.flatMap((directory) => orNothing(() => readdirSync(directory).map((name) => join(directory, name)))),
  ];
  const found = files.flatMap((path) =>
    path ? orNothing(() => readFileSync(path, 'utf8').match(CERTIFICATE) ?? []) : [],
  );
  // Most roots are there three or four times, and parsing them is slow.
  const unique = new Map([...rootCertificates, ...found].map((pem) => [pem.replace(/\s/g, ''), pem]));
  return [...unique.values()];
}
