import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stoppable } from './cleanup.js';
import { eventually } from './eventually.js';
import { startSandbox } from './node/sandbox.js';
import { kill } from './dispose.js';
import { childOf, mustRun } from './processes.js';

/** Homes of its own, and two users. `deploy` logs in, and may become anyone. */
const SETUP = `
mount -t tmpfs -o mode=755 tmpfs /home
mkdir -m 700 /home/root
mkdir /run/sshd
sed -i '/^root:/s#:/root:#:/home/root:#' /etc/passwd
for user in deploy app; do useradd --create-home --shell /bin/sh --password '*' $user; done
echo 'deploy ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/deploy`;

/**
 * A managed host: a sandbox with the real sshd, whose /etc, /home, /run and loopback the controller can't see.
 * `variables` are its entry in an inventory. `start` may start a sandbox with more in it, such as systemd. Takes root.
 */
export function startSshHost(hostname = 'node-1', start = startSandbox) {
  return stoppable(async (defer) => {
    const { stop, ...sandbox } = await start({ hostname, setup: SETUP });
    defer(stop);
    const [hostKey, userKey, knownHosts] = ['host_key', 'user_key', 'known'].map((name) => join(sandbox.dir, name));
    for (const key of [hostKey, userKey]) await mustRun(['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key]);
    writeFileSync(knownHosts, `* ${readFileSync(`${hostKey}.pub`, 'utf8')}`);
    writeFileSync(sandbox.outsidePath('/run/authorized_keys'), readFileSync(`${userKey}.pub`));
    const options = [
      'ListenAddress=127.0.0.1',
      'AuthorizedKeysFile=/run/authorized_keys',
      'Subsystem=sftp internal-sftp',
    ].flatMap((option) => ['-o', option]);
    const sshd = sandbox.start(['/usr/sbin/sshd', '-D', '-e', '-f', '/dev/null', '-h', hostKey, ...options]);
    await sshd.until(() => sshd.output().includes('Server listening'), 'sshd to listen');
    const proxy = `nsenter --target ${sandbox.pid} --net busybox nc 127.0.0.1 22`;
    const variables = {
      ansible_connection: 'ssh',
      ansible_host: hostname,
      ansible_user: 'deploy',
      ansible_remote_tmp: '~/.ansible/tmp',
      ansible_python_interpreter: '/usr/bin/python3',
      ansible_ssh_private_key_file: userKey,
      ansible_ssh_args: `-F /dev/null -o ControlMaster=auto -o ControlPersist=10s -o UserKnownHostsFile=${knownHosts}`,
      ansible_ssh_common_args: `-o ProxyCommand="${proxy}"`,
    };
    /** Ends each session, and lets no new one in. */
    async function disconnect() {
      writeFileSync(sandbox.outsidePath('/run/authorized_keys'), '');
      await eventually(() => {
        const session = childOf(sshd.pid);
        if (session) kill(childOf(session) ?? session, 'SIGKILL');
        return !session;
      });
    }
    return { ...sandbox, variables, disconnect };
  });
}
