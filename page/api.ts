const TIMEOUT_MS = 10_000;
const TOKEN_KEY = 'untild-token';

/** untild answered, and said no. The message is its own. */
export class RefusedError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** The token is kept until the tab closes, and never goes into a URL. */
export const token = {
  get: (): string | null => sessionStorage.getItem(TOKEN_KEY),
  set: (value: string): void => sessionStorage.setItem(TOKEN_KEY, value),
  forget: (): void => sessionStorage.removeItem(TOKEN_KEY),
};

/** `path` is relative, so that the page also works under a proxy's prefix. */
export async function get<T>(path: string): Promise<T> {
  const bearer = token.get();
  const headers: Record<string, string> = bearer ? { authorization: `Bearer ${bearer}` } : {};
  const response = await fetch(path, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const body = (await response.json()) as T & { msg: string };
  if (!response.ok) throw new RefusedError(body.msg, response.status);
  return body;
}
