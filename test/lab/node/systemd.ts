import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { own, stoppable } from '../cleanup.js';
import { findSystemd } from './requirements.js';
import { startSandbox } from './sandbox.js';

const UNITS = '/etc/systemd/system';

/** The only units at the start: empty stand-ins for the targets that units depend on by default. */
const bareSystemd = (bootId) => `
echo ${bootId} >/run/boot-id && mount --bind /run/boot-id /proc/sys/kernel/random/boot_id
mount -t tmpfs -o mode=755 tmpfs /etc/systemd
mkdir ${UNITS}
for target in sysinit basic multi-user shutdown; do echo '[Unit]' >${UNITS}/$target.target; done
if [ -e /dev/console ]; then mount --bind /dev/null /dev/console; fi`;

/** A journal in memory, which leaves the kernel's log and its audit to the machine. */
const JOURNAL = `
cat >${UNITS}/systemd-journald.socket <<EOF
[Unit]
DefaultDependencies=no
[Socket]
ListenStream=/run/systemd/journal/stdout
ListenDatagram=/run/systemd/journal/socket
PassCredentials=yes
EOF
cat >${UNITS}/systemd-journald.service <<EOF
[Unit]
DefaultDependencies=no
Requires=systemd-journald.socket
After=systemd-journald.socket
[Service]
Type=notify
ExecStart=${findSystemd()}-journald
StandardOutput=null
EOF
printf '[Journal]\\nStorage=volatile\\nReadKMsg=no\\nAudit=no\\nRateLimitBurst=0\\n' >/etc/systemd/journald.conf
printf 'Wants=systemd-journald.service\\nAfter=systemd-journald.service\\n' >>${UNITS}/multi-user.target
rm -f /etc/machine-id && tr -d - </run/boot-id >/etc/machine-id`;

const init = (logTarget) => `
export container=lab SYSTEMD_UNIT_PATH=${UNITS}:/run/systemd/transient
export SYSTEMD_GENERATOR_PATH=/nonexistent SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/nonexistent
exec ${findSystemd()} --system --unit=multi-user.target --log-target=${logTarget}`;

/**
 * Starts the real systemd as the first process of a sandbox, knowing only `units` (`{ 'a.service': text }`), none of
 * them started. Resolves to the sandbox, with `systemctl(args)` and `writeUnits(units)`. `hostname` and
 * `setup` are as for any sandbox.
 */
export function startSystemd(units = {}, { journal = false, hostname, setup = '' } = {}) {
  return stoppable(async (defer) => {
    // A unit's PrivateTmp lies in the machine's own /tmp. A boot ID of its own tells this systemd's apart.
    const bootId = randomUUID();
    for (const tmp of ['/tmp', '/var/tmp'])
      defer(own({ stem: `${tmp}/systemd-private-${bootId.replaceAll('-', '')}-` }));
    const sandbox = await startSandbox({
      hostname,
      setup: [bareSystemd(bootId), journal ? JOURNAL : '', setup].join('\n'),
      init: init(journal ? 'journal' : 'console'),
    });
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
