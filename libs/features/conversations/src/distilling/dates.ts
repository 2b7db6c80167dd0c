import { casual } from 'chrono-node/en';

const COUNT = '\\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve';
const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';

/** Only what can mean one time: "on Friday" may lie either way, and "in two days" may be a duration. */
const RELATIVE = new RegExp(
  `\\b(?:(?<!(?:before|after) )(?:yesterday|today|tonight|tomorrow)|last night|(?<!and |half |[.,-])(?:${COUNT}) (?:day|week|month|year)s? ago|` +
    `(?<!(?:the|my|our|his|her|their) )(?:last|next) (?:${WEEKDAY}|week|month|year))\\b(?!['’]s| \\()`,
  'gi',
);

function spell(date: Date, phrase: string): string {
  const inEnglish = (parts: Intl.DateTimeFormatOptions): string => date.toLocaleDateString('en-GB', parts);
  if (/year/i.test(phrase)) return inEnglish({ year: 'numeric' });
  if (/month/i.test(phrase)) return inEnglish({ month: 'long', year: 'numeric' });
  return (/week/i.test(phrase) ? 'around ' : '') + inEnglish({ dateStyle: 'long' });
}

/** Writes the date after each relative one, counting from `day` (YYYY-MM-DD) on the speaker's calendar. */
export function withDates(sentence: string, day: string): string {
  return sentence.replace(RELATIVE, (phrase) => {
    // Read and written in the server's zone, which therefore cancels out. From the 31st, months would roll over.
    const from = /month|year/i.test(phrase) ? `${day.slice(0, 8)}15` : day;
    const date = casual.parseDate(phrase, new Date(`${from}T12:00`));
    return date ? `${phrase} (${spell(date, phrase)})` : phrase;
  });
}
