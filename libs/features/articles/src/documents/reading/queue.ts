import { Injectable } from '@nestjs/common';
import { Semaphore } from 'es-toolkit';
import { Refusal } from '#kernel';

const AT_ONCE = 2;
/** The most uploads at once, waiting or being read, since each holds its file in memory. */
const IN_ALL = 12;
const FOR_ONE_CALLER = 4;

@Injectable()
export class ReadingQueue {
  private readonly threads = new Semaphore(AT_ONCE);
  private readonly callerIds: string[] = [];

  async run<Result>(callerId: string, read: () => Promise<Result>): Promise<Result> {
    const { callerIds, threads } = this;
    if (callerIds.length >= IN_ALL || callerIds.filter((id) => id === callerId).length >= FOR_ONE_CALLER)
      throw new Refusal('rate_limited', 'Too many documents are being read. Try again in a few seconds.', {
        retryAfterSeconds: 3,
      });
    callerIds.push(callerId);
    await threads.acquire();
    try {
      return await read();
    } finally {
      threads.release();
      callerIds.splice(callerIds.indexOf(callerId), 1);
    }
  }
}
