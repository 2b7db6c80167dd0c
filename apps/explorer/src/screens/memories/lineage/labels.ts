export type Labeller = (at: string) => [day: string, time: string];

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const [MINUTES, SECONDS, MILLISECONDS] = (
  [{}, { second: '2-digit' }, { second: '2-digit', fractionalSecondDigits: 3 }] as const
).map(
  (finer) =>
    new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', ...finer }),
);

/** Labels each instant with the least precision that tells it from the others. */
export const labellerFor =
  (instants: string[]): Labeller =>
  (at) => {
    const tick = (instant: string, ms: number): number => Math.floor(Date.parse(instant) / ms);
    const isAlone = (ms: number): boolean =>
      instants.every((other) => other === at || tick(other, ms) !== tick(at, ms));
    const time = isAlone(60_000) ? MINUTES : isAlone(1000) ? SECONDS : MILLISECONDS;
    return [DAY.format(new Date(at)), time.format(new Date(at))];
  };

const COLORS = ['brand', 'indigo', 'orange', 'grape', 'blue'];

export const colorOf = (version: number): string => COLORS[(version - 1) % COLORS.length];
