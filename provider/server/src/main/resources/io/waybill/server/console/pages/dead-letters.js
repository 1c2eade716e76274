import {h} from './dom.js';
import {bytes, some, time} from './format.js';
import {actions, aside, badge, button, link, queueLink, table} from './parts.js';
import {shiftButtons} from './shift.js';

export function deadLetters(view) {
  view.begin('Dead letters', actions(button('Refresh', () => view.reload())));
  view.show(async ask => table([
    ['Messages', ({group, selector}) => [
      link(some(group.messages, 'message'), 'messages', {queue: group.queue, selector}), aside(bytes(group.bytes))], 'time'],
    ['Addressed to', ({group}) => [group.destination ?? 'Various', aside('in ', queueLink(group.queue))], 'name'],
    ['Why', ({group}) => [
      h('div.reason', group.reason ?? 'Various reasons.'),
      aside(group.messageClass, ' ', group.inDoubt && badge('In doubt', 'warn'))], 'name'],
    ['Last and first', ({group}) => [time(group.newest), aside(time(group.oldest))], 'time'],
    ['', ({group, selector}) => actions(shiftButtons(view, {queue: group.queue, selector}, true))],
  ], await ask('dead-letters'), ({group, selector}) => group.queue + selector, 'There are no dead letters.'));
}
