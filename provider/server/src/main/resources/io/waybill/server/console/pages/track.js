import {h} from './dom.js';
import {selectorFor, some, time, words} from './format.js';
import {address, aside, badge, field, form, link, notice, queueLink, table} from './parts.js';

const NOTHING = 'Nothing is stored under that id. A message that was consumed leaves no trace, unless its sender asked '
  + 'for an acknowledgment or it was copied to a journal.';

export function track(view) {
  const id = view.parameters.get('id') ?? '';
  const input = h('input.code', {name: 'id', value: id, required: true, 'data-first': !id, spellcheck: 'false'});
  const search = () => input.value === id ? view.reload() : location.hash = address('track', {id: input.value});
  view.begin('Track a message', form('bar', search, field('Message id or correlation id', input), h('button.primary', 'Track')));
  view.show(async ask => {
    if (!id) return aside('Shows where a message is now, with its acknowledgments, reports and journal copies.');
    const timeline = await ask('track', {id});
    return [
      !timeline.complete && notice('warn', 'The search stopped at 1,000 sightings.'),
      timeline.sightings.length ? h('ol.timeline', timeline.sightings.map(event)) : h('p.empty', NOTHING),
    ];
  });
}

function event(sighting) {
  const isNews = sighting.kind === 'ACKNOWLEDGMENT' || sighting.kind === 'REPORT';
  return h('li',
    h('time', time(sighting.arrivedAt)),
    h('div',
      h('div', h('strong', words(sighting.kind)), ' in ', queueLink(sighting.queue), ' ', whereabouts(sighting)),
      sighting.messageClass !== 'NORMAL' && h('div', h('code', sighting.messageClass), ' ', sighting.reason),
      aside(messageLink(sighting), `, ${isNews ? 'about a message' : 'addressed'} to ${sighting.destination}`,
        sighting.deliveries > 0 && `, delivered ${some(sighting.deliveries, 'time')}`)));
}

// What a prepared branch has sent is in no queue yet.
function messageLink({state, queue, messageId}) {
  return h('code', state === 'PREPARED_SEND' ? messageId : link(messageId, 'messages', {queue, selector: selectorFor(messageId)}));
}

/** Says what a message waits for. */
export function whereabouts({kind, state, inDoubt, availableAt, consumer, branch}) {
  const dead = kind === 'DEAD_LETTER' && state === 'WAITING';
  return h('span.state',
    badge(dead ? 'Dead' : words(state), dead ? 'bad' : state === 'WAITING' || state === 'HELD' ? 'quiet' : 'warn'),
    inDoubt && [' ', badge('In doubt', 'warn')],
    availableAt && ` until ${time(availableAt)}`,
    consumer && ` by consumer ${consumer.id}`,
    branch && [' in ', link('a transaction', 'branch', {xid: branch})]);
}

export function sightings(rows) {
  return table([
    ['Message', messageLink, 'id'],
    ['Queue', row => queueLink(row.queue), 'name'],
    ['State', whereabouts],
    ['Sent', row => time(row.sentAt), 'time'],
  ], rows, row => row.messageId, 'It holds no messages.');
}
