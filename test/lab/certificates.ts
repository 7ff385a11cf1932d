// Just enough X.509 (RFC 5280) to issue test certificates, so that the lab runs where openssl is not installed.
import { generateKeyPairSync, randomBytes, sign, X509Certificate } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { isIPv4 } from 'node:net';
import { join } from 'node:path';

const DAY_MS = 86_400_000;

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}
const sequence = (...parts) => der(0x30, ...parts);
const integer = (bytes) => der(0x02, bytes);
const oid = (hex) => der(0x06, Buffer.from(hex, 'hex'));
const utcTime = (ms) => der(0x17, `${new Date(ms).toISOString().replace(/\D/g, '').slice(2, 14)}Z`);

const TRUE = der(0x01, [0xff]);
const COMMON_NAME = oid('550403');
const ORGANIZATION = oid('55040a');
const KEY_USAGE = oid('551d0f');
const ALT_NAMES = oid('551d11');
const BASIC_CONSTRAINTS = oid('551d13');
const ECDSA_SHA256 = sequence(oid('2a8648ce3d040302'));
const MAY_SIGN_CERTIFICATES = der(0x03, [2, 0x04]);

const attribute = (type, value) => (value ? der(0x31, sequence(type, der(0x0c, value))) : []);
const subjectOf = ({ cn, organization }) => sequence(attribute(ORGANIZATION, organization), attribute(COMMON_NAME, cn));
const extension = (type, value) => sequence(type, der(0x04, value));
const altName = (host) => (isIPv4(host) ? der(0x87, host.split('.').map(Number)) : der(0x82, host));

function signedPem(content, privateKey) {
  const signed = sequence(content, ECDSA_SHA256, der(0x03, [0], sign('sha256', content, privateKey)));
  const lines = signed.toString('base64').match(/.{1,64}/g);
  return ['-----BEGIN CERTIFICATE-----', ...lines, '-----END CERTIFICATE-----', ''].join('\n');
}

/** When the certificates of `expired` ended. */
export const EXPIRED_ON = '2020-02-03T04:05:06Z';

/** The same certificate with an end in the past, signed again with its authority's ECDSA key. */
export function expired(pem, authorityKey) {
  const { raw, validTo } = new X509Certificate(pem);
  // The certificate begins with a tag and a length of three bytes. Its content's length has two or three.
  const lengthBytes = raw[5] - 0x80;
  const content = Buffer.from(raw.subarray(4, 6 + lengthBytes + raw.readUIntBE(6, lengthBytes)));
  utcTime(Date.parse(EXPIRED_ON)).copy(content, content.indexOf(utcTime(Date.parse(validTo))));
  return signedPem(content, authorityKey);
}

function certify(path, subject, extensions, issuer) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signer = issuer ?? { subject, privateKey };
  const content = sequence(
    der(0xa0, integer([2])),
    integer([1, ...randomBytes(8)]),
    ECDSA_SHA256,
    signer.subject,
    sequence(utcTime(Date.now() - DAY_MS), utcTime(Date.now() + 365 * DAY_MS)),
    subject,
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(...extensions)),
  );
  const cert = signedPem(content, signer.privateKey);
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  const files = { certFile: `${path}.crt`, keyFile: `${path}.key` };
  writeFileSync(files.certFile, cert);
  writeFileSync(files.keyFile, key, { mode: 0o600 });
  return { subject, privateKey, pem: { cert, key, ...files } };
}

/**
 * A new certificate authority with its files in `dir`. Returns `{ ca, caFile, issue, intermediate }`, where
 * `issue({ cn, organization, hosts })` gives `{ cert, key, certFile, keyFile }` for a server or a client, and
 * `intermediate()` an authority below this one.
 */
export function createAuthority(dir, parent = undefined) {
  const name = `ca-${randomBytes(4).toString('hex')}`;
  const extensions = [extension(BASIC_CONSTRAINTS, sequence(TRUE)), extension(KEY_USAGE, MAY_SIGN_CERTIFICATES)];
  const root = certify(join(dir, name), subjectOf({ cn: name }), extensions, parent);
  let issued = 0;
  const issue = ({ cn = 'lab', organization, hosts = ['127.0.0.1', 'localhost'] } = {}) => {
    const names = extension(ALT_NAMES, sequence(...hosts.map(altName)));
    return certify(join(dir, `${name}-${++issued}`), subjectOf({ cn, organization }), [names], root).pem;
  };
  return { ca: root.pem.cert, caFile: root.pem.certFile, issue, intermediate: () => createAuthority(dir, root) };
}
