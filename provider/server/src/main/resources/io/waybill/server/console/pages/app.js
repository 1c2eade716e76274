// The frame around the pages, and the way from an address to a page. No address changes anything on the server.

import {call, keepToken} from './api.js';
import {h} from './dom.js';
import {address, button} from './parts.js';
import {View} from './view.js';
import {audit} from './audit.js';
import {deadLetters} from './dead-letters.js';
import {group} from './group.js';
import {links} from './links.js';
import {login} from './login.js';
import {messages} from './messages.js';
import {overview} from './overview.js';
import {queue, queues} from './queues.js';
import {track} from './track.js';
import {branch, transactions} from './transactions.js';

const MENU = new Map([
  ['overview', ['Overview', overview]],
  ['queues', ['Queues', queues]],
  ['dead-letters', ['Dead letters', deadLetters]],
  ['track', ['Track', track]],
  ['transactions', ['Transactions', transactions]],
  ['links', ['Links', links]],
  ['group', ['Replication', group]],
  ['audit', ['Audit log', audit]],
]);
const BENEATH = new Map([['queue', ['queues', queue]], ['messages', ['queues', messages]], ['branch', ['transactions', branch]]]);
const THEME = 'waybill.theme';

let view;

async function start() {
  view?.leave();
  view = undefined;
  let problem;
  const ticket = location.hash.match(/^#login=(.*)/)?.[1];
  if (ticket !== undefined) {
    history.replaceState(null, '', address('overview'));
    await call('redeem', {ticket}).then(keepToken, failure => problem = failure.message);
  }
  try {
    document.body.replaceChildren(...frame(await call('session')));
    route();
  } catch (failure) {
    closeDialogs();
    document.body.replaceChildren(await login(failure.status === 401 ? problem : failure.message, start));
    document.querySelector('input')?.focus();
  }
}

function frame({user, server}) {
  const skip = button('Skip to the content', () => document.querySelector('h1').focus(), 'skip');
  return [
    h('header', skip,
      h('div.brand', h('img', {src: 'icon.svg', alt: ''}), h('div', h('strong', 'Waybill'),
        h('div.aside', [server.name, server.node && 'node ' + server.node].filter(Boolean).join(', ')))),
      h('nav', {'aria-label': 'Pages'}, [...MENU].map(([page, [text]]) => h('a', {href: address(page)}, text))),
      h('div.account', user && h('div.aside', user), button('Light / dark', switchTheme), button('Log out', logOut))),
    h('main'),
  ];
}

function route() {
  const [, page, query] = location.hash.match(/^(?:#\/?)?([^?]*)\??(.*)/);
  const known = MENU.has(page) ? page : 'overview';
  const [entry, show] = BENEATH.get(page) ?? [known, MENU.get(known)[1]];
  const moved = view !== undefined;
  view?.leave();
  closeDialogs();
  for (const anchor of document.querySelectorAll('nav a')) {
    anchor.ariaCurrent = anchor.hash === address(entry) ? 'page' : null;
  }
  view = new View(document.querySelector('main'), new URLSearchParams(query), start);
  show(view);
  if (moved) (view.root.querySelector('[data-first]') ?? view.root.querySelector('h1')).focus();
}

function closeDialogs() {
  document.querySelectorAll('dialog').forEach(dialog => dialog.close());
}

async function logOut() {
  await call('log-out').catch(() => {});
  keepToken(null);
  start();
}

// A choice that agrees with the system's is not kept, so that the console follows the system again.
function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const chosen = (localStorage.getItem(THEME) ?? system) === 'dark' ? 'light' : 'dark';
  if (chosen === system) localStorage.removeItem(THEME);
  else localStorage.setItem(THEME, chosen);
  applyTheme();
}

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? '';
}

addEventListener('hashchange', () => view && !location.hash.startsWith('#login=') ? route() : start());
applyTheme();
start();
