import { copyFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { createAuthority } from '../lab/certificates.js';
import { stoppable, tempDir } from '../lab/cleanup.js';
import { listen } from '../lab/ports.js';
import { startUntild } from '../lab/untild.js';

const SCHEMES = {
  token: 'http',
  'token-file': 'http',
  password: 'http',
  'password-file': 'http',
  certificate: 'https',
};

/** Uses each entry of credentials.yaml, and gives what a server received of it. */
export async function presentCredentials(command) {
  const received = {};
  const { stop } = await stoppable(async (defer) => {
    const { dir, remove } = tempDir('credentials');
    defer(remove);
    const { ca, issue } = createAuthority(dir);
    const { cert, key } = issue({ cn: 'installer' });
    const files = { token: 'from-a-file\n', password: 'secret\n', 'ca.crt': ca, 'client.crt': cert, 'client.key': key };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
    copyFileSync(join(import.meta.dirname, 'credentials.yaml'), join(dir, 'credentials.yaml'));

    const note = ({ url, headers, socket }, response) => {
      received[url.slice(1)] = headers.authorization ?? `CN=${socket.getPeerCertificate().subject.CN}`;
      response.end();
    };
    const servers = {
      http: await listen(http.createServer(note)),
      https: await listen(https.createServer({ ...issue(), ca, requestCert: true }, note)),
    };
    for (const { close } of Object.values(servers)) defer(close);
    const args = ['--allow-target=127.0.0.1', `--credentials=${join(dir, 'credentials.yaml')}`];
    const untild = await startUntild({ command, args });
    defer(untild.stop);
    for (const [credential, scheme] of Object.entries(SCHEMES)) {
      await untild.check('http', { url: `${scheme}://127.0.0.1:${servers[scheme].port}/${credential}`, credential });
    }
    return {};
  });
  await stop();
  return received;
}
