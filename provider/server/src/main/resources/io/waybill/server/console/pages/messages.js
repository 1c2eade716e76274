import {h} from './dom.js';
import {bytes, count, selectorFor, time, words} from './format.js';
import {actions, address, aside, button, dialog, facts, field, form, notice, queueLink, table} from './parts.js';
import {shiftButtons} from './shift.js';
import {whereabouts} from './track.js';

const PAGE = 50;

export function messages(view) {
  const queue = view.parameters.get('queue') ?? '';
  const selector = view.parameters.get('selector') ?? '';
  const input = h('input.code', {name: 'selector', value: selector, placeholder: "such as region = 'north'", spellcheck: 'false'});
  const search = () => input.value === selector ? view.reload() : location.hash = address('messages', {queue, selector: input.value});
  const positions = ['0'];
  const turn = async change => {
    change();
    await view.reload();
    view.root.querySelector('h1').focus();
  };
  view.begin('Messages', h('p.subject', 'in ', queueLink(queue)),
    form('bar', search, field('Selector', input), h('button.primary', 'Show')));
  view.show(async (ask, onProgress) => {
    const {items, next} = await page(ask, {queue, selector, position: positions.at(-1)}, onProgress);
    return [
      items.length > 0 && actions(h('span.aside', selector ? 'All that match:' : 'The whole queue:'),
        shiftButtons(view, {queue, selector}, items.some(isReplayable))),
      table([
        ['Message', item => button(item.id, () => open(view, queue, item), 'text'), 'id'],
        ['Sent', item => time(item.timestamp), 'time'],
        ['State', item => whereabouts(item.sighting)],
        ['Body', item => item.bodyOmitted ? aside('Over 1 MiB') : h('div.excerpt', item.body.slice(0, 200)), 'fill'],
      ], items, item => item.id, positions.length > 1 ? 'There are no more.' : 'There are no such messages.'),
      actions(
        positions.length > 1 && button('Previous', () => turn(() => positions.pop())),
        next !== '-1' && button('Next', () => turn(() => positions.push(next))),
        items.length > 0 && h('span.aside', `Page ${count(positions.length)}`)),
    ];
  });
}

// A selector that matches little gives pages that are empty and yet not the last.
async function page(ask, parameters, onProgress) {
  let found = await ask('browse', {...parameters, limit: PAGE});
  for (let examined = found.examined; !found.items.length && found.next !== '-1'; examined += found.examined) {
    onProgress(examined);
    found = await ask('browse', {...parameters, position: found.next, limit: PAGE});
  }
  return found;
}

function isReplayable({sighting}) {
  return sighting.kind === 'DEAD_LETTER' || sighting.kind === 'JOURNAL_COPY';
}

function open(view, queue, item) {
  const {sighting} = item;
  const showing = dialog(words(sighting.kind),
    actions(
      button('Close', () => showing.close()),
      h('a.button', {href: address('track', {id: item.id})}, 'Track'),
      shiftButtons(view, {queue, selector: selectorFor(item.id)}, isReplayable(item), () => showing.close())),
    sighting.reason && notice(sighting.kind === 'DEAD_LETTER' ? 'bad' : 'quiet',
      h('strong', sighting.messageClass), ' ', sighting.reason),
    sighting.inDoubt && notice('warn', 'It is in doubt: it may have been received after all.'),
    facts([
      ['Message id', h('code', item.id)],
      ['Correlation id', item.correlationId],
      ['Addressed to', sighting.destination],
      ['Reply to', item.replyTo],
      ['Type', item.type],
      ['Size', bytes(sighting.bytes)],
      ['Sent', time(item.timestamp)],
      ['In this queue since', time(sighting.arrivedAt)],
      ['Expires', sighting.expiresAt && time(sighting.expiresAt)],
      ['Delivery', `${item.persistent ? 'Persistent' : 'Not persistent'}, priority ${item.priority}`],
      ['Failed deliveries', sighting.deliveries],
    ]),
    h('h3', `Body (${item.bodyType})`),
    item.body && h('pre', {tabindex: 0}, item.body),
    (item.bodyOmitted || item.bodyCut) && aside('It is too long to show whole. ', h('code', 'waybill browse --json'), ' prints all of it.'),
    h('h3', 'Properties'),
    facts(Object.entries(item.properties).sort(([one], [other]) => one.startsWith('JMS') - other.startsWith('JMS'))));
  showing.classList.add('wide');
}
