// kubectl trusts the system's certificate store. Node 20 has no way to read it, so we look where Go looks.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { orUndefined } from '../../util/errors.js';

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

// A store may hold dangling links, folders and files that only root can read. These two functions skip them.
function filesIn(directory: string): string[] {
  return orUndefined(() => readdirSync(directory).map((name) => join(directory, name))) ?? [];
}

function certificatesIn(file: string): string[] {
  return orUndefined(() => readFileSync(file, 'utf8').match(CERTIFICATE)) ?? [];
}

/** The system's roots and Node's own, as PEM. */
export function systemRoots(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS } = process.env;
  const directories = SSL_CERT_DIR ? SSL_CERT_DIR.split(delimiter) : DIRECTORIES;
  const bundle = SSL_CERT_FILE || BUNDLES.find((path) => existsSync(path));
  const files = [bundle, NODE_EXTRA_CA_CERTS, ...directories.flatMap(filesIn)];
  const found = files.flatMap((file) => (file ? certificatesIn(file) : []));
  // Most roots are there three or four times, and parsing them is slow.
  const unique = new Map([...rootCertificates, ...found].map((pem) => [pem.replace(/\s/g, ''), pem]));
  return [...unique.values()];
}
