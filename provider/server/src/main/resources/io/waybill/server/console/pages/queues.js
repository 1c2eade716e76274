import {h} from './dom.js';
import {NONE, bytes, count, duration, perSecond, some, words} from './format.js';
import {actions, address, agree, aside, badge, button, facts, field, notice, queueLink, section, table, tiles} from './parts.js';
import {sightings} from './track.js';

const MOST_ROWS = 200;

export function queues(view) {
  const filter = h('input', {type: 'search', name: 'filter', oninput: () => view.reload()});
  view.begin('Queues', h('div.bar', field('Name contains', filter)));
  view.live(async ask => {
    const matching = (await ask('queues'))
      .filter(queue => queue.name.toLowerCase().includes(filter.value.trim().toLowerCase()))
      .sort((one, other) => isBuiltIn(one) - isBuiltIn(other) || one.name.localeCompare(other.name));
    const shown = new Set(matching.toSorted((one, other) => other.messages - one.messages).slice(0, MOST_ROWS));
    return [
      table([
        ['Queue', queue => queueLink(queue.name), 'name'],
        ['State', state],
        ['Messages', queue => count(queue.messages), 'number'],
        ['Size', queue => bytes(queue.bytes), 'number'],
        ['Oldest', queue => duration(queue.oldestAge), 'number'],
        ['Consumers', queue => count(queue.consumers), 'number'],
        ['In/s', queue => perSecond(queue.lastMinute.arrived), 'number'],
        ['Out/s', queue => perSecond(queue.lastMinute.consumed + queue.lastMinute.removed), 'number'],
      ], matching.filter(queue => shown.has(queue)), queue => queue.name, 'No queue that you may administer matches.'),
      matching.length > MOST_ROWS && aside(`These are the ${MOST_ROWS} deepest of ${count(matching.length)}.`),
    ];
  });
}

function isBuiltIn(queue) {
  return queue.name.includes('$;');
}

function state({paused, stall, purpose, messages, lastMinute}) {
  if (paused) return badge('Paused', 'warn');
  if (purpose === 'DEAD_LETTERS' && messages) return badge('Dead letters', 'bad');
  if (stall) return badge(words(stall.cause), 'warn');
  if (lastMinute.consumed) return badge('Flowing', 'good');
  return badge(!messages ? 'Empty' : purpose === 'JOURNAL' ? 'Journal' : 'Waiting', 'quiet');
}

export function queue(view) {
  const name = view.parameters.get('name') ?? '';
  view.begin(name);
  view.live(async ask => {
    const {status, consumers, held} = await ask('queue', {queue: name});
    return [
      actions(
        h('a.button.primary', {href: address('messages', {queue: name})}, 'Browse messages'),
        status.paused
          ? button('Resume', () => view.act('resume', {queue: name}, 'The queue hands out messages again.'))
          : button('Pause', () => view.act('pause', {queue: name}, 'The queue takes messages, and hands out none.')),
        state(status)),
      h('div', status.stall && notice('warn', status.stall.explanation)),
      figures(status),
      section('Consumers', consumerTable(view, name, consumers)),
      held.length > 0 && section('Held by consumers and transactions', sightings(held)),
      section('Settings', Object.keys(status.settings).length
        ? facts(Object.entries(status.settings))
        : h('p.empty', 'All are at their defaults.')),
    ];
  });
}

function figures({messages, bytes: size, held, oldestAge, lastMinute, traffic}) {
  return tiles(
    ['Messages', count(messages), `${bytes(size)}, ${count(held)} held`],
    ['Oldest', duration(oldestAge)],
    ['Arriving a second', perSecond(lastMinute.arrived), `${count(traffic.arrived)} since the start`],
    ['Consumed a second', perSecond(lastMinute.consumed), `${count(traffic.consumed)} since the start`],
    ['Redelivered', count(traffic.redelivered), `${count(traffic.removed)} left unconsumed`]);
}

function consumerTable(view, name, consumers) {
  const drop = async ({id, held}) => {
    const consequence = `It holds ${some(held, 'message')}, which will be delivered again. Its next receive fails, and `
      + 'a transaction that received from it can no longer commit.';
    if (await agree(`Drop consumer ${id}?`, consequence, 'Drop the consumer')) {
      view.act('drop-consumer', {queue: name, consumer: id}, `Consumer ${id} was dropped.`);
    }
  };
  return table([
    ['Number', consumer => [consumer.id, consumer.closed && [' ', badge('Closed', 'quiet')]]],
    ['User', consumer => consumer.user ?? NONE],
    ['Client id', consumer => consumer.clientId ?? NONE, 'name'],
    ['From', consumer => consumer.address ?? 'embedded'],
    ['Selector', consumer => consumer.selector ? h('code', consumer.selector) : NONE, 'name'],
    ['Holds', consumer => count(consumer.held), 'number'],
    ['', consumer => actions(button('Drop…', () => drop(consumer)))],
  ], consumers.toSorted((one, other) => one.id - other.id), consumer => consumer.id, 'It has no consumer.');
}
