// What the pages are made of.

import {h} from './dom.js';
import {count} from './format.js';

export function address(page, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `#/${page}${query && '?' + query}`;
}

export function link(text, page, parameters) {
  return h('a', {href: address(page, parameters)}, text);
}

export function queueLink(name) {
  return link(name, 'queue', {name});
}

/** `tone` is plain, primary or danger. */
export function button(text, onclick, tone = 'plain') {
  return h('button.' + tone, {type: 'button', onclick, 'data-key': text}, text);
}

/** `tone` is good, warn, bad or quiet. The words carry the meaning, and the colour only repeats it. */
export function badge(text, tone) {
  return h('span.badge.' + tone, text);
}

export function notice(tone, ...content) {
  return h('p.notice.' + tone, content);
}

export function aside(...content) {
  return h('div.aside', content);
}

export function actions(...buttons) {
  return h('div.actions', buttons);
}

export function section(title, ...content) {
  return h('section', h('h2', title), content);
}

export function tiles(...figures) {
  return h('dl.tiles', figures.filter(Boolean).map(([name, value, note]) =>
    h('div', h('dt', name), h('dd.figure', value), note && h('dd.aside', note))));
}

export function facts(pairs) {
  return h('dl.facts', pairs.filter(([, value]) => value !== null && value !== undefined && value !== false)
    .map(([name, value]) => [h('dt', name), h('dd', value)]));
}

export function field(label, input, hint) {
  return h('label.field', h('span', label), input, hint && h('span.aside', hint));
}

export function form(className, onSubmit, ...content) {
  return h('form.' + className, {
    onsubmit: event => {
      event.preventDefault();
      onSubmit();
    },
  }, content);
}

export function progress(examined, total) {
  return h('p.working', h('progress', total ? {value: examined, max: total} : {}),
    examined ? `Looked at ${count(examined)}${total ? ' of ' + count(total) : ''} messages` : 'Working');
}

/** A column is [heading, cell of a row, class]. `key` tells a row from the others. */
export function table(columns, rows, key, whenEmpty) {
  if (!rows.length) return h('p.empty', whenEmpty);
  const cell = (tag, className) => className ? `${tag}.${className}` : tag;
  return h('div.table', h('table',
    h('thead', h('tr', columns.map(([heading, , className]) =>
      h(cell('th', className), {scope: 'col'}, heading || h('span.unseen', 'Actions'))))),
    h('tbody', rows.map(row => h('tr', {'data-key': key(row)},
      columns.map(([, content, className]) => h(cell('td', className), content(row))))))));
}

/** Opens a modal dialog, which Escape closes. The browser keeps the focus inside it, and gives it back. */
export function dialog(title, ...content) {
  const element = h('dialog', {'aria-label': title}, h('h2', title), content);
  element.addEventListener('close', () => element.remove());
  document.body.append(element);
  element.showModal();
  return element;
}

/** Resolves to whether the user agreed. Cancel has the focus, so a stray Enter does no harm. */
export function agree(title, consequence, verb) {
  const asking = dialog(title, h('p', consequence),
    actions(button('Cancel', () => asking.close()), button(verb, () => asking.close('yes'), 'danger')));
  return new Promise(resolve => asking.addEventListener('close', () => resolve(asking.returnValue === 'yes')));
}
