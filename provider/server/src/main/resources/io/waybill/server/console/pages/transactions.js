import {h} from './dom.js';
import {NONE, count, duration, some, time, words} from './format.js';
import {actions, agree, aside, badge, button, facts, link, section, table} from './parts.js';
import {sightings} from './track.js';

const RISK = 'If its transaction manager decided otherwise, the queues and the other resources will disagree. Do this only '
  + 'if that manager will not come back, and you know what the others did.';

export function transactions(view) {
  view.begin('Transactions', h('p.subject', 'XA branches that wait for their transaction manager, oldest first.'));
  view.live(async ask => table([
    ['Branch', row => h('code', link(row.xid, 'branch', {xid: row.xid})), 'name'],
    ['State', state],
    ['User', row => row.user ?? NONE],
    ['Age', row => duration(row.age), 'number'],
    ['Sent', row => count(row.sends), 'number'],
    ['Received', row => count(row.receives), 'number'],
    ['', row => decisions(view, row)],
  ], await ask('branches'), row => row.xid, 'No branch is prepared.'));
}

export function branch(view) {
  const xid = view.parameters.get('xid') ?? '';
  view.begin('Transaction branch', h('p.subject', h('code', xid)));
  view.live(async ask => {
    const {branch: info, messages} = await ask('branch', {xid});
    return [
      decisions(view, info),
      facts([['State', state(info)], ['User', info.user], ['Prepared', time(info.preparedAt)], ['Age', duration(info.age)]]),
      section('Messages', sightings(messages), messages.length === 1000 && aside('These are the first 1,000.')),
    ];
  });
}

function state(info) {
  return badge(words(info.state), info.state === 'PREPARED' ? 'warn' : 'quiet');
}

function decisions(view, {xid, state, sends, receives}) {
  const offer = (verb, call, consequence, done) => button(verb + '…', async () => {
    if (await agree(`${verb} this branch?`, [h('code', xid), h('br'), h('br'), consequence], verb + ' the branch')) {
      view.act(call, {xid}, done);
    }
  });
  const risk = `It sent ${some(sends, 'message')} and received ${count(receives)}. ${RISK}`;
  return actions(state === 'PREPARED'
    ? [offer('Commit', 'commit', risk, 'The branch was committed.'), offer('Roll back', 'rollback', risk, 'The branch was rolled back.')]
    : offer('Forget', 'forget', 'Its transaction manager can then no longer learn what was decided.', 'The branch was forgotten.'));
}
