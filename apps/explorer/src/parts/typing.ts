import { useDebouncedValue } from '@mantine/hooks';

const PAUSE_MS = 300;

/** The value as it was at the last pause in typing. */
export const useSettled = <Value>(typed: Value): Value => useDebouncedValue(typed, PAUSE_MS)[0];

/** The props of a field whose value its parent holds. */
export interface Controlled<Value> {
  value: Value;
  onChange: (value: Value) => void;
}
