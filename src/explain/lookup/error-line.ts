// Finds the line of a log that says what went wrong.

/** A frame of a stack in Go, Java, Node, Python or Rust. */
const FRAME = /^(at \S|\S+\.go:\d+|goroutine \d+ |File "|\.\.\. \d+ (more|common frames))/;
/** The help that a command prints after its error. */
const USAGE = /^Usage( of .*)?:/;
/** The error that comes before a stack or a usage text. Python prints it after the stack. */
const THROWN =
  /^(panic: |fatal error: |Caused by: |Exception in thread |flag provided but|[\w.$]*(Error|Exception)( \[\w+\])?(:|$))/;
const COMPLAINT = /\b(emerg|fatal|crit|panic|error|failed|cannot|unable)\b|^[EF]\d{4} /i;
const RUST_PANIC = /^thread '.*' (\(\d+\) )?panicked at /;
/** The last line from Kubernetes' /readyz, /livez or /healthz. Each check above it begins with `[+]` or `[-]`. */
const HEALTH_VERDICT = /^\w+ check failed$/;
/** An error is looked for among this many last lines, since a program may log its shutdown after it. */
const LAST_WORDS = 4;
/** If more lines than this follow a stack, the program did not end with it. */
const AFTER_STACK = 10;

/** From Rust 1.73 on, a panic's first line ends in a colon, and the message is on the next. */
function rustPanic(lines: string[]): string | undefined {
  const index = lines.findLastIndex((line) => RUST_PANIC.test(line));
  return lines[index]?.endsWith(':') ? lines[index + 1] : lines[index];
}

/** The line of a log that says what went wrong, or else its last. It comes without its indentation. */
export function errorLine(log: string[]): string | undefined {
  const lines = log.map((line) => line.trimStart());
  const last = lines.at(-1);
  if (HEALTH_VERDICT.test(last ?? '')) return lines.find((line) => line.startsWith('[-]')) ?? last;

  const endsInStack = lines.slice(-AFTER_STACK).some((line) => FRAME.test(line) || RUST_PANIC.test(line));
  const wasThrown = endsInStack || lines.some((line) => USAGE.test(line));
  const thrown = wasThrown ? (rustPanic(lines) ?? lines.findLast((line) => THROWN.test(line))) : undefined;
  const complaint = lines.slice(-LAST_WORDS).findLast((line) => COMPLAINT.test(line) && !FRAME.test(line));
  return thrown ?? complaint ?? last;
}

/** The lines to keep of a log whose error stands far above its end. `errorLine` finds the error in them again. */
export function errorInContext(log: string[], error: string, gap: string): string[] {
  const above = log[log.findLastIndex((line) => line.trimStart() === error) - 1];
  if (above && RUST_PANIC.test(above)) return [above, error, gap];
  return [error, log.find((line) => USAGE.test(line)) ?? gap];
}
