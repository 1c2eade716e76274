import {NONE, count, duration, words} from './format.js';
import {aside, badge, table} from './parts.js';

const TONES = {LEADER: 'good', FOLLOWER: 'quiet', JOINING: 'warn', UNREACHABLE: 'bad'};

export function group(view) {
  view.begin('Replication');
  view.live(async ask => {
    const {term, nodes} = await ask('group');
    return [
      table([
        ['Node', node => node.name, 'name'],
        ['Role', node => badge(words(node.role), TONES[node.role])],
        ['Address', node => node.address],
        ['Entries behind', node => count(node.entriesBehind), 'number'],
        ['Silent for', node => node.role === 'LEADER' ? NONE : duration(node.silentMs), 'number'],
      ], nodes, node => node.name, 'This queue manager is not replicated.'),
      nodes.length > 0 && aside(`The term is ${count(term)}. It rises with each election.`),
    ];
  });
}
