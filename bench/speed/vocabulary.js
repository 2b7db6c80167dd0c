import { below, zipf } from '../support/random.js';

const words = (text) => text.trim().split(/\s+/);

const NOUNS = words(`
  request cache database queue build token index session worker schema config release query log cluster job
  payment user order event node image route backup alert metric secret socket thread bucket report invoice
  migration certificate gateway replica pipeline webhook snapshot partition cursor lock batch stream ledger
  template bundle proxy volume shard tenant quota cookie header payload client driver plugin module branch
  commit runner fixture trace span dashboard budget refund coupon cart catalog price stock label parcel
  email upload export import search filter ranking profile avatar locale currency tax audit consent policy
  role grant key digest checksum archive mirror registry network firewall tunnel domain record zone region
  heap buffer pool timer clock counter sampler parser encoder router scheduler broker consumer producer
  topic offset journal table column view trigger cron script manifest chart canary rollout sandbox`);
const ADJECTIVES = words(`
  new old slow stale nightly shared internal public primary empty large duplicate missing expired idle remote
  local legacy pending partial signed encrypted regional weekly manual default temporary flaky cold orphaned`);
const VERBS = words(`
  update restart check retry delete rotate flush rebuild validate drain deploy disable throttle compress
  migrate restore pin resize refresh replay archive encrypt sample merge split purge verify pause warm mask`);
const FIRST_NAMES = words(`
  Maya Tom Priya Lucas Chen Amara Jonas Sofia Omar Hana Diego Ingrid Kofi Elena Ravi Noor Felix Yuki Marta Idris`);
const LAST_NAMES = words(`
  Okafor Meyer Patel Silva Wang Novak Haddad Berg Tanaka Rossi Mensah Dubois Kim Ortiz Larsen Cohen Iyer Walsh`);
const TOOLS = words(`
  PostgreSQL Redis Kafka Kubernetes Docker Terraform Nginx Grafana React Prometheus Elasticsearch RabbitMQ
  MySQL Vault Envoy Helm Jenkins Sentry ClickHouse MongoDB Airflow Spark Consul Vite Playwright SQLite`);

const pick = (random, list) => list[zipf(random, list.length)];

/** The rank's two words. Successive ranks differ in both, so that no word is in all the common pairs. */
function pair(rank, firsts, seconds) {
  const [lap, at] = [Math.floor(rank / firsts.length), rank % firsts.length];
  return [firsts[at], seconds[(at * 7 + lap + 1) % seconds.length]];
}

/** Plain nouns are the head of the distribution, and their compounds (`cachepool`) its long tail. */
function noun(random) {
  const rank = zipf(random, NOUNS.length ** 2);
  return NOUNS[rank] ?? pair(rank, NOUNS, NOUNS).join('');
}

const service = (random) => pair(zipf(random, 2000), NOUNS, NOUNS).join('-');

/** How to draw each kind of slot in a template. */
export const SLOTS = {
  noun,
  service,
  adjective: (random) => pick(random, ADJECTIVES),
  verb: (random) => pick(random, VERBS),
  tool: (random) => pick(random, TOOLS),
  person: (random) =>
    pair(zipf(random, FIRST_NAMES.length * LAST_NAMES.length), FIRST_NAMES, LAST_NAMES).join(' '),
  number: (random) => 2 + zipf(random, 900),
  ticket: (random) => `${pick(random, ['OPS', 'PAY', 'WEB', 'SEC', 'DATA'])}-${1000 + below(random, 9000)}`,
  setting: (random) =>
    `${noun(random)}_${pick(random, ['timeout', 'limit', 'url', 'size', 'ttl', 'mode'])}`.toUpperCase(),
  path: (random) => `src/${pick(random, NOUNS)}/${noun(random)}.${pick(random, ['ts', 'go', 'py', 'sql'])}`,
  version: (random) => `v${1 + zipf(random, 9)}.${below(random, 30)}.${zipf(random, 12)}`,
  host: (random) => `${pick(random, NOUNS)}-${1 + zipf(random, 40)}.prod.example.com`,
};
