/** The states of a systemd unit that `systemctl is-active` accepts. */
export const ACTIVE_STATES = ['active', 'reloading', 'refreshing'];
