/** Whose word counts about a channel, which of its bindings are in effect, and who reads its talk. */
import { hasJoined, isStopped, lineOf, withinPins } from './model.js';

export const RELAY = 'wss://relay.example';
export const RELAY_SECRET = new Uint8Array(32).fill(1);

export const addressOf = ({ id }) => ({ relay: RELAY, channel_id: id });

/** Every key in the simulation is proven. A roster lists keys, so a principal's next key is not on it. */
export const isOnRoster = (channel, { key }) => Boolean(key && channel.roster?.includes(key));

export const standsIn = (world, channel, binder) =>
  world.principals.some(
    (each) => lineOf(each).includes(binder) && !isStopped(each) && isOnRoster(channel, each),
  );

/** Only then does a project learn anything of the channel, even that it is a direct message. */
export const isBoundByMember = (world, channel, project) => {
  const binder = channel.binders.get(project);
  return (
    Boolean(binder) && !isStopped(binder) && hasJoined(binder, project) && standsIn(world, channel, binder)
  );
};

export const isInEffect = (world, channel, project) =>
  !channel.isDirect && isBoundByMember(world, channel, project);

export const projectsOn = (world, channel) =>
  [...channel.binders.keys()].filter((project) => isInEffect(world, channel, project));

export const hears = ({ principal, pins }, channel, message) =>
  (isOnRoster(channel, principal) || message.speaker === principal) &&
  (!pins || (Boolean(message.project) && withinPins(pins, message.project)));
