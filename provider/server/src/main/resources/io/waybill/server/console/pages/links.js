import {h} from './dom.js';
import {NONE, count, time, words} from './format.js';
import {aside, badge, facts, section, table} from './parts.js';

const TONES = {UP: 'good', DOWN: 'warn', ROUTED: 'quiet'};

export function links(view) {
  view.begin('Links', h('p.subject', 'Other queue managers that this one forwards messages to.'));
  view.live(async ask => {
    const {identity, peers, lists} = await ask('links');
    return [
      table([
        ['Peer', peer => [peer.name === '*' ? 'Any other' : peer.name, aside(way(peer.settings))], 'name'],
        ['State', peer => badge(words(peer.state), TONES[peer.state])],
        ['Since', peer => time(peer.since), 'time'],
        ['Waiting to leave', peer => count(peer.outgoing), 'number'],
        ['Awaiting word', peer => count(peer.awaiting), 'number'],
        ['Last error', peer => peer.lastError ?? NONE, 'name'],
      ], peers, peer => peer.name, 'There are no peers.'),
      Object.keys(lists).length > 0 && section('Distribution lists',
        facts(Object.entries(lists).map(([name, queues]) => ['DL=' + name, queues.join(', ')]))),
      section('This queue manager', facts([
        ['Name', identity.name || 'None, so it makes no links'],
        ['GUID', h('code', identity.guid)],
        ['Keys', Object.keys(identity.keys).join(', ') || 'None'],
      ])),
    ];
  });
}

function way({url, via}) {
  return url ?? (via ? 'through ' + via : 'connects to this one');
}
