// How a blocker is written for people. The page uses this too, so it imports nothing.

interface Named {
  kind: string;
  namespace?: string;
  name: string;
}

interface Blocker extends Named {
  reason: string;
  message: string;
  since?: string;
  hint?: string;
  log?: string[];
}

/** Neither `msg` nor the page says what held a wait for less than this. */
export const HELD_SECONDS = 1;

/** `shop/web` */
export const nameOf = ({ namespace, name }: Named): string => (namespace ? `${namespace}/${name}` : name);

/** `Deployment shop/web` */
export const kindAndNameOf = (object: Named): string => `${object.kind} ${nameOf(object)}`;

/** Why an object held a wait up: the cause that was found, or else the object's own reason. */
export function causeOf({ cause, reason, message }: Blocker & { cause?: string }): string {
  return cause ?? `${reason}: ${message}`;
}

/** One line for the blocker, and indented below it the hint and each line of the log. */
export function blockerLines(blocker: Blocker): string[] {
  const { reason, message, since, hint, log = [] } = blocker;
  return [
    `${kindAndNameOf(blocker)}: ${reason}: ${message}${since ? ` (since ${since})` : ''}`,
    ...(hint ? [`  hint: ${hint}`] : []),
    ...log.map((line) => `  | ${line}`),
  ];
}
