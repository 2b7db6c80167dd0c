import { statesEndOf } from './ending.js';

const pairs = (lines: string) =>
  lines
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' | ') as [string, string]);

it.each(
  pairs(`
    Mira uses Rust. | Mira no longer uses Rust.
    Mira uses Rust | Mira doesn’t use Rust anymore.
    Mira uses Rust. | Mira no longer uses Rust; she uses Zig now.
    Mira uses Rust. | Mira has stopped using Rust.
    We use Jenkins. | We no longer use Jenkins. We switched to Buildkite.
    We deploy on Fridays. | We stopped deploying on Fridays because it broke too often.
    Deploys need two approvals. | Update: deploys no longer need two approvals.
    Ines has a car. | Ines does not have a car any more.
    I'm vegetarian. | I am no longer vegetarian.
    Guests can book the boardroom. | Guests can't book the boardroom any longer.
    Ines works at Initech. | Ines has left Initech.
    Standup is at 9:00 | Standup moved from 9:00 to 10:00
    The standup is at 9 am. | We moved our standup from 9 am to 10 am.
    The retro is on Tuesdays. | The retro has been moved to Fridays from Tuesdays.
    The review is on 3 June. | The review was pushed back from 3 June to 17 June.
    The backup starts at 02:00 on weekdays. | The backup moved from 02:00 to 03:00 on weekdays.
    The upload limit is 20 MB. | The upload limit was raised from 20 to 50 MB.
    The pool size is 20. | Raised the pool size from 20 to 40.
    The trial lasts 14 days. | The trial was extended from 14 to 30 days because few finished it.
    The timeout is 30 seconds. | The timeout changed from 30 seconds to 2 minutes.
    My phone number is 555-0140. | I changed my phone number from 555-0140 to 555-0173.
    The default branch is master. | The default branch was renamed from master to main.
    Ines lives in Porto. | Ines moved from Porto to New York last month.
    Invoices are stored in MySQL. | We migrated invoices from MySQL to Postgres.
    The site runs on Node 18. | The site was upgraded from Node 18 to Node 22.
    We use Jenkins for CI. | We've replaced Jenkins with Buildkite for CI.
    The release manager is Tomas. | Yara has taken over from Tomas as release manager.
    Standup is at 9:00. | Standup is now at 10:00 instead of 9:00.
    Standup is at 9:00. | Standup is at 10:00, no longer at 9:00.`),
)('ends "%s" on "%s"', (older, newer) => {
  expect(statesEndOf(older, newer)).toBe(true);
});

describe.each(
  Object.entries({
    'values merely clash': `
      My phone number is 555-0140 | My phone number is 555-0173
      Standup is at 9:00. | Standup is now at 10:00.
      Standup is at 9:00. | Standup moved to 10:00.
      The gateway caches errors. | The gateway does not cache errors.`,
    'another value has ended': `
      Standup is at 10:00. | Standup moved from 9:00 to 10:00.
      Mira uses C++. | Mira no longer uses C.
      Mira uses Rust. | Mira no longer uses Rust nightly.
      The fee is $20. | The fee changed from €20 to €25.
      The limit is 20 GB. | The limit was raised from 20 to 50 MB.
      We use Postgres. | We upgraded from Postgres to Postgres Enterprise.
      We use Postgres. | We no longer use Postgres. We use Postgres Enterprise.`,
    'it has ended for another subject': `
      Mira uses Rust. | Otto no longer uses Rust.
      Mira uses Rust. | Mira's team no longer uses Rust.
      Ann manages Bo. | Bo no longer manages Ann.
      Standup is at 9:00. | Friday's standup moved from 9:00 to 10:00.
      Standup is at 9:00. | Ann moved standup from 9:00 to 10:00.
      We use MySQL. | We migrated invoices from MySQL to Postgres.
      He lives in Porto. | He moved from Porto to Graz.
      A customer uses Rust. | A customer no longer uses Rust.
      We support some browsers. | We no longer support some browsers.`,
    'the older says something else, or more': `
      Ines was born in Porto. | Ines moved from Porto to Graz.
      Ines works in Porto. | Ines moved from Porto to Graz.
      Ines lives in Porto. | Ines switched from Porto to Benfica.
      Ines is Danish. | Ines switched from Danish to English.
      Mira used Rust. | Mira no longer uses Rust.
      Mira uses Rust and Go. | Mira no longer uses Rust.
      Mira uses Rust. She sits upstairs. | Mira no longer uses Rust.
      Standup is at 9:00 on Mondays. | Standup moved from 9:00 to 10:00.
      The workshop is at 9:00. | The workshop was extended from 9:00 to 17:00.`,
    'the ending is limited': `
      Mira uses Rust. | Mira no longer uses Rust at work.
      Mira uses Rust. | Mira no longer uses Rust, except for firmware.
      Mira uses Rust. | Mira no longer only uses Rust.
      Standup is at 9:00. | Standup moved from 9:00 to 10:00 tomorrow.
      Standup is at 9:00. | Standup moved from 9:00 to 10:00 yesterday.
      Standup is at 9:00. | Standup moved from 9:00 to 10:00 for the Berlin team.
      Standup is at 9:00. | Standup moved from 9:00 to 10:00. It moved back a week later.
      Standup is at 9:00. | Standup moved from 9:00 to 10:00 because of the fire drill.
      The limit is 20. | The limit was raised from 20 to 40 because of the sale this week.
      Standup is at 9:00. | Standup is at 10:00 for now, not 9:00.
      We use Jenkins. | We moved from Jenkins to Buildkite temporarily.
      Ines lives in Porto. | Ines moved from Porto to Graz in 2015.
      Ines works at Initech. | Ines left Initech at five.
      The server accepts connections. | The server stopped accepting connections.`,
    'no ending is asserted': `
      Mira uses Rust. | Mira no longer uses Rust?
      Mira uses Rust. | "Mira no longer uses Rust"
      Mira uses Rust. | It is not true that Mira no longer uses Rust.
      Mira uses Rust. | Mira no longer uses Rust, says Otto.
      Mira uses Rust. | Mira has not stopped using Rust.
      Standup is at 9:00. | Standup has not moved from 9:00 to 10:00.
      Standup is at 9:00. | Standup will be moved from 9:00 to 10:00.
      Logs are stored in Loki. | Logs are moved from Loki to Glacier.
      Tomas is the release manager. | Nobody replaced Tomas as release manager.
      Guests can pay in cash. | Guests can now pay in tokens instead of cash.
      Page us when the disk is full. | Page us when the disk is no longer full.
      Keys used by CI are rotated. | Keys no longer used by CI are rotated.
      Tools the team uses cost money. | Tools the team no longer uses cost money.`,
  }),
)('where %s', (_, lines) => {
  it.each(pairs(lines))('keeps "%s" beside "%s"', (older, newer) => {
    expect(statesEndOf(older, newer)).toBe(false);
  });
});
