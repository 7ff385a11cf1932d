// What a check may read of this host, besides its network, its runtimes and its kubelet's files.
export { existsSync as exists } from 'node:fs';
export { readText } from '../util/files.js';
export { readLastRunMs, readRecent, readStart } from './journal.js';
export { readKubeletSettings, readMinorVersion } from './kubelet-settings.js';
export { getLocal } from './local-http.js';
export { readRecentInFile } from './log-file.js';
export { readMounts } from './proc.js';
export { readUnits } from './systemd.js';

// Logs may hold secrets, so a check calls these only through `excerpt`.
export { readContainerLog } from './container-log.js';
export { readFirstRun, readJournal, readRunBefore } from './journal.js';
