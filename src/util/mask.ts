// Masks secrets in text that other programs wrote. It knows only their usual forms, so it may miss some.

const MASK = '***';

/** Secrets that are known by their form alone. The first group of each pattern stays. */
const FORMS = [
  // The password in a URL, but neither a port nor the tag of an image that has a digest.
  /(:\/\/[^\s:/@"]{0,200}:)(?!\d+[/?#])(?:(?!:\/\/)[^\s"])+(?=@(?!sha256:))/g,
  // A token in the place of a URL's user.
  /(:\/\/)[\w-]{20,1000}(?=@)/g,
  // A JSON Web Token, as those of ServiceAccounts are.
  /(^|[^\w-])eyJ[\w-]{8,}\.[\w.-]+/g,
  // A PEM block, to its end or as far as it is there.
  /(-----BEGIN [A-Z0-9 ]{1,40}-----)(?:(?:(?!-----BEGIN)[^]){1,16000}?(?=-----END )|(?:(?:\s|\\[rn])*[\w+/=]{20,})+)/g,
];

const anyOf = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join('|')})`;

/** How the name of a key or a flag ends. */
const SECRET_KEY = anyOf(
  /password|passwd|passphrase|[_-]pass|pwd/,
  /secret|token|authorization|cookie/,
  /(?:api|access|secret|private|account)[_-]?key|key-data/,
);
/** What the system or a shell says about a file or a variable, as in "open /run/secrets/token: permission denied". */
const COMPLAINT = anyOf(
  /no such file|permission denied|(?:is|not) a directory|read-only file system/,
  /unbound variable|parameter (?:null or )?not set/,
);
const VALUE = anyOf(
  // In quotes that a log in JSON has escaped, in double quotes, or in single ones.
  /(?<=\\")(?:(?!\\")[^\n])+/,
  /(?<=")(?:[^"\\\n]|\\.)+/,
  /(?<=')[^'\n]+/,
  // Without quotes, it goes up to a space, the next pair, or the end of the JSON text that it stands in.
  /(?!\\?["'])(?:(?![,;&][\w-]*[\s="']|["}]{1,8}[,\s])\S)+/,
);
const QUOTE = String.raw`(?:\\?["'])?`;
/** As in "cannot get a token: connection refused", where the word after the colon is part of the cause. */
const SENTENCE = String.raw`(?<=[a-z] )(?:token|secret|authorization): [a-z]+[ :]`;

/** Secrets that are known by what stands before them, or by their place. */
const IN_LOGS = [
  /(\bbearer +)(?!token|auth|realm|error|header)[\w.~+/=-]+/gi,
  new RegExp(
    `((?!${SENTENCE})${SECRET_KEY}${QUOTE} *(?:=>|[:=]) *${QUOTE}(?:(?:bearer|basic|token) +)?)(?!${COMPLAINT})${VALUE}`,
    'gi',
  ),
  new RegExp(String.raw`((?<!\S)--[\w-]{0,40}${SECRET_KEY} +${QUOTE})(?!-)${VALUE}`, 'gi'),
  // The password in the address of a MySQL server, as Go's driver writes it.
  /(\w:)[^\s:]{1,200}(?=@(?:tcp|unix)\()/g,
  // The rest of a PEM block that began before the lines that were read.
  /^()[A-Za-z0-9+/=\s]+(?=-----END )/g,
];

const replaceAll = (text: string, patterns: RegExp[]): string =>
  patterns.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);

/** For any text. It leaves names alone, so a message about the Secret `api-token` keeps its words. */
export const maskForms = (text: string): string => (/:\/\/|eyJ|-----/.test(text) ? replaceAll(text, FORMS) : text);

/** For what a container or a unit wrote. */
export const maskLog = (text: string): string => replaceAll(maskForms(text), IN_LOGS);
