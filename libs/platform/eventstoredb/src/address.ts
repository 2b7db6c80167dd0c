import { StartupError } from '#kernel';

const DEFAULT_PREFIX = 'engram';
const DEFAULT_TIMEOUT_MS = 5000;

const HOST = String.raw`[\w.-]+(?::\d+)?`;
const SHAPE = new RegExp(
  String.raw`^(?:esdb|kurrentdb)(?<base>(?:\+discover)?://(?:[^:@]+:[^:@]+@)?${HOST}(?:,${HOST})*)/?(?:\?(?<query>[^@?]*))?$`,
);

const ANYTHING = /^.+$/;
const POSITIVE = /^[1-9]\d{0,8}$/;
const OR_OFF = /^(-1|\d{1,9})$/;

/** The URL's options are checked here, since the client warns of a bad one by printing the URL with its password. */
const OPTIONS: Record<string, RegExp> = {
  streamPrefix: /^[A-Za-z0-9][\w.-]{0,99}$/,
  tls: /^(true|false)$/,
  tlsVerifyCert: /^true$/,
  tlsCAFile: ANYTHING,
  userCertFile: ANYTHING,
  userKeyFile: ANYTHING,
  connectionName: ANYTHING,
  defaultDeadline: POSITIVE,
  maxDiscoverAttempts: POSITIVE,
  discoveryInterval: POSITIVE,
  gossipTimeout: POSITIVE,
  keepAliveInterval: OR_OFF,
  keepAliveTimeout: OR_OFF,
  nodePreference: ANYTHING,
  throwOnAppendFailure: ANYTHING,
};

/** Options that the client is not given. `streamPrefix` is Engram's own, and the others must keep their defaults. */
const WITHHELD = ['streamPrefix', 'nodePreference', 'throwOnAppendFailure'];

export interface Address {
  /** In the client's spelling. It may hold a password. */
  connectionString: string;
  prefix: string;
  timeoutMs: number;
}

export const badUrl = (problem: string): StartupError =>
  new StartupError(`ENGRAM_EVENTSTORE_URL (--eventstore-url) ${problem}`);

function parseOption(pair: string): [string, string] {
  const [, key, value] = /^([^=]*)=?(.*)$/s.exec(pair) ?? [];
  const name = Object.keys(OPTIONS).find((known) => known.toLowerCase() === key.toLowerCase());
  if (!name) throw badUrl(`has an unknown option. It takes ${Object.keys(OPTIONS).join(', ')}.`);
  if (!OPTIONS[name].test(value)) throw badUrl(`has a bad ${name}. It must match ${OPTIONS[name].source}`);
  return [name, value];
}

/** No error quotes any part of the URL. */
export function parseAddress(url: string): Address {
  const { base, query = '' } = SHAPE.exec(url)?.groups ?? {};
  if (!base) {
    throw badUrl(
      'must look like kurrentdb://user:password@host:2113 or esdb://host:2113?tls=false. Percent-encode any : or @ in the password.',
    );
  }
  const options = new Map(query.split('&').filter(Boolean).map(parseOption));
  const passed = [...options].filter(([name]) => !WITHHELD.includes(name)).map((pair) => pair.join('='));
  return {
    connectionString: `esdb${base}${passed.length > 0 ? '?' : ''}${passed.join('&')}`,
    prefix: options.get('streamPrefix') ?? DEFAULT_PREFIX,
    timeoutMs: Number(options.get('defaultDeadline') ?? DEFAULT_TIMEOUT_MS),
  };
}
