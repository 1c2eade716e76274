import {h} from './dom.js';
import {NONE, count, time} from './format.js';
import {badge, table} from './parts.js';

export function audit(view) {
  view.begin('Audit log', h('p.subject', 'The last 1,000 changes that operators made, newest first.'));
  view.live(async ask => table([
    ['When', entry => time(entry.at), 'time'],
    ['User', entry => entry.user ?? NONE],
    ['Action', entry => [entry.action, entry.failure && h('div', badge('Failed', 'bad'), ' ', entry.failure)], 'name'],
    ['Messages', entry => entry.messages ? count(entry.messages) : NONE, 'number'],
  ], (await ask('audit')).reverse(), entry => entry.at, 'Nobody has changed anything yet.'));
}
