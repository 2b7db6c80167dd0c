import { allPages, same, sameSet } from '../answers.js';
import { sitsIn } from '../article-model.js';
import { addressOf, hears, isBoundByMember, isInEffect, projectsOn } from '../channel-model.js';

function listChannels(world, dice) {
  const token = dice.anyToken();
  const project = dice.mostly(world.projects, (each) => sitsIn(token, each), 80);
  return {
    token,
    args: { project_id: project.id },
    send: allPages('list_project_channels', 'channels'),
    refusals: [!sitsIn(token, project) && 'not_found'],
    onAnswer: (channels) =>
      sameSet(
        channels.map(({ channel_id, state, shared }) => [channel_id, state, shared]),
        world.channels
          .filter(
            (each) => each.binders.has(project) && !(each.isDirect && isBoundByMember(world, each, project)),
          )
          .map((each) =>
            isInEffect(world, each, project)
              ? [each.id, 'bound', projectsOn(world, each).length > 1]
              : [each.id, 'pending', false],
          ),
      ),
  };
}

function resolve(world, dice, seen) {
  const channel = dice.pick(world.channels);
  const binder = dice.maybe(60, [...channel.binders.values()]);
  const token = binder ? dice.tokenOf(binder) : dice.anyToken();
  return {
    token,
    args: addressOf(channel),
    onAnswer({ project_id, shared }) {
      const projects = projectsOn(world, channel);
      const known = projects.some((each) => sitsIn(token, each)) ? projects : [];
      same([project_id, shared], [known.length === 1 ? known[0].id : null, known.length > 1]);
      seen('channel resolved to its project', project_id);
    },
  };
}

function readTalk(world, dice, seen) {
  const token = dice.anyToken();
  const channel = dice.pick(world.channels);
  return {
    token,
    args: addressOf(channel),
    send: allPages('list_channel_events', 'events'),
    onAnswer(events) {
      const heard = channel.isDirect ? [] : channel.messages.filter((each) => hears(token, channel, each));
      sameSet(
        events.filter(({ content }) => content).map(({ content, project_id }) => [content, project_id]),
        heard.map(({ content, project }) => [
          content,
          project && sitsIn(token, project) ? project.id : undefined,
        ]),
      );
      seen('talk read', heard.length > 0);
      seen('talk withheld', heard.length < channel.messages.length);
    },
  };
}

export default [
  { verb: 'list_project_channels', weight: 4, plan: listChannels },
  { verb: 'resolve_channel', weight: 5, plan: resolve },
  { verb: 'list_channel_events', weight: 7, plan: readTalk },
];
