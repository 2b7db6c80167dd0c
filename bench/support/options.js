import { InvalidArgumentError } from 'commander';

export const commaList = (text) =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);

export function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above zero.');
  return Number(text);
}
