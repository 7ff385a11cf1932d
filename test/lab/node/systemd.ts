import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { own, stoppable } from '../cleanup.js';
import { findSystemd } from './requirements.js';
import { startSandbox } from './sandbox.js';

const UNITS = '/etc/systemd/system';

/** The only units at the start: empty stand-ins for the targets that units depend on by default. */
const setup = (bootId) => `
echo ${bootId} >/run/boot-id && mount --bind /run/boot-id /proc/sys/kernel/random/boot_id
mount -t tmpfs -o mode=755 tmpfs /etc/systemd
mkdir ${UNITS}
for target in sysinit basic multi-user shutdown; do echo '[Unit]' >${UNITS}/$target.target; done
if [ -e /dev/console ]; then mount --bind /dev/null /dev/console; fi`;

const init = () => `
export container=lab SYSTEMD_UNIT_PATH=${UNITS}:/run/systemd/transient
export SYSTEMD_GENERATOR_PATH=/nonexistent SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/nonexistent
exec ${findSystemd()} --system --unit=multi-user.target --log-target=console`;

/**
 * Starts the real systemd as the first process of a sandbox, knowing only `units` (`{ 'a.service': text }`), none of
 * them started. Resolves to the sandbox, with `systemctl(args)` and `writeUnits(units)`.
 */
export function startSystemd(units = {}) {
  return stoppable(async (defer) => {
    // A unit's PrivateTmp lies in the machine's own /tmp. A boot ID of its own tells this systemd's apart.
    const bootId = randomUUID();
    for (const tmp of ['/tmp', '/var/tmp'])
      defer(own({ stem: `${tmp}/systemd-private-${bootId.replaceAll('-', '')}-` }));
    const sandbox = await startSandbox({ setup: setup(bootId), init: init() });
    defer(sandbox.stop);
    const systemctl = (args) => sandbox.run(['systemctl', '--no-pager', ...args]);
    await sandbox.until(async () => (await systemctl(['is-system-running'])).code === 0, 'systemd to run');

    async function writeUnits(texts) {
      for (const [name, text] of Object.entries(texts)) writeFileSync(sandbox.outsidePath(`${UNITS}/${name}`), text);
      const { code, output } = await systemctl(['daemon-reload']);
      if (code !== 0) throw new Error(`systemctl daemon-reload failed: ${output}`);
    }
    await writeUnits(units);
    return { ...sandbox, systemctl, writeUnits };
  });
}
