import {chart} from './chart.js';
import {h} from './dom.js';
import {bytes, count, duration, some, time, words} from './format.js';
import {aside, badge, link, queueLink, section, tiles} from './parts.js';

const DAY_MS = 86_400_000;
const MOST_QUEUES = 8;

export function overview(view) {
  view.begin('Overview');
  view.live(async ask => {
    const all = await ask('overview');
    const worries = [...storeWorries(all), ...queueWorries(all), ...otherWorries(all)];
    return [
      figures(all),
      section('Needs attention', worries.length
        ? h('ul.worries', worries.map(([tone, label, ...text]) => h('li', badge(label, tone), h('div', text))))
        : h('p.empty', 'Nothing. No queue is stuck, and there are no dead letters.')),
      all.statistics
        ? section('Recent activity', charts(all.history, all.statistics.at))
        : aside('These are the queues that you may administer. The rest takes that right on every name.'),
    ];
  });
}

function total(queues, key) {
  return queues.reduce((sum, queue) => sum + queue[key], 0);
}

function withDeadLetters(queues) {
  return queues.filter(queue => queue.purpose === 'DEAD_LETTERS' && queue.messages);
}

function figures({queues, statistics: all}) {
  return tiles(
    ['Messages', count(total(queues, 'messages')), `${bytes(total(queues, 'bytes'))} in ${some(queues.length, 'queue')}`],
    ['In dead-letter queues', count(total(withDeadLetters(queues), 'messages'))],
    ['Consumers', count(total(queues, 'consumers')), all && some(all.connections, 'connection')],
    all && ['Disk free', bytes(all.store.freeBytes), `The store uses ${bytes(all.store.usedBytes)}`],
    all && ['Running for', duration(all.at - all.startedAt), time(all.startedAt)]);
}

function* storeWorries({statistics}) {
  const store = statistics?.store;
  if (store?.full) {
    yield ['bad', 'Disk full', store.full];
  } else if (store && store.freeBytes < 2 * store.reserveBytes) {
    yield ['warn', 'Disk filling', `${bytes(store.freeBytes)} is free. Sends are refused below ${bytes(store.reserveBytes)}.`];
  }
}

function* queueWorries({queues}) {
  const deepestFirst = queues.toSorted((one, other) => other.messages - one.messages);
  const stuck = deepestFirst.filter(queue => queue.stall && queue.purpose !== 'DEAD_LETTERS');
  for (const {name, stall, messages} of stuck.slice(0, MOST_QUEUES)) {
    yield ['warn', words(stall.cause), queueLink(name), ` holds ${some(messages, 'message')}. `, stall.explanation];
  }
  if (stuck.length > MOST_QUEUES) {
    yield ['warn', 'Stuck', link(some(stuck.length - MOST_QUEUES, 'more queue'), 'queues')];
  }
  for (const {name, messages} of withDeadLetters(deepestFirst).slice(0, MOST_QUEUES)) {
    yield ['bad', 'Dead letters', queueLink(name), ` holds ${some(messages, 'message')}. `, link('See why', 'dead-letters')];
  }
}

function* otherWorries({statistics: all, peers, cluster, certificates}) {
  if (all?.oldestPrepared >= 60_000) {
    yield ['warn', 'In doubt', link('A transaction', 'transactions'), ` has been prepared for ${duration(all.oldestPrepared)}.`];
  }
  // One that has messages waiting is among the stuck queues.
  for (const peer of peers.filter(peer => peer.state === 'DOWN' && !peer.outgoing).slice(0, MOST_QUEUES)) {
    yield ['warn', 'Link down', link(peer.name, 'links'), ' is not linked. ', peer.lastError];
  }
  for (const node of cluster.nodes.filter(node => node.role === 'UNREACHABLE')) {
    yield ['bad', 'Node down', link(node.name, 'group'), ' does not answer the leader.'];
  }
  for (const [setting, end] of Object.entries(certificates)) {
    if (end - all.at < 14 * DAY_MS) {
      yield [end < all.at ? 'bad' : 'warn', 'Certificate', `The one in '${setting}' is valid until ${time(end)}.`];
    }
  }
}

function charts(history, now) {
  const start = history[0]?.at ?? now;
  const end = history.at(-1)?.at ?? now;
  // Counts begin again when the queue manager restarts.
  const ratio = (over, under, scale) => history.slice(1).map((point, i) => {
    const before = history[i];
    const comparable = before.startedAt === point.startedAt && point[under] > before[under];
    return [point.at, comparable ? scale * (point[over] - before[over]) / (point[under] - before[under]) : null];
  });
  const rate = key => ratio(key, 'at', 1000);
  const draw = (title, ...lines) => chart(title, lines.map(([name, points]) => ({name, points})), start, end);
  return h('div.charts',
    draw('Messages a second', ['in', rate('arrived')], ['consumed', rate('consumed')]),
    draw('Messages stored', ['now', history.map(point => [point.at, point.messages])]),
    draw('Dead letters a second', ['now', rate('deadLetters')]),
    draw('Milliseconds a sync', ['mean', ratio('syncMicros', 'syncs', 0.001)]));
}
