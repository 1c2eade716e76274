// Replays, moves or discards messages. A dry run comes first, and no more are taken than it counted.

import {call} from './api.js';
import {h, update} from './dom.js';
import {bytes, count, some} from './format.js';
import {actions, button, dialog, field, form, link, notice, progress} from './parts.js';

const VERBS = {
  replay: {name: 'Replay', done: 'Replayed', effect: 'They become live messages again, with their ids and without their timers.'},
  move: {name: 'Move', done: 'Moved', effect: 'They go to another queue as they are. A dead letter stays one.'},
  discard: {name: 'Discard', done: 'Discarded', effect: 'This cannot be undone.'},
};

export function shiftButtons(view, selection, replayable, before = () => {}) {
  return Object.keys(VERBS).filter(verb => replayable || verb !== 'replay').map(verb =>
    button(VERBS[verb].name + '…', () => {
      before();
      new Shift(view, verb, selection);
    }));
}

class Shift {
  #outcome = h('div', {role: 'status'});
  #buttons = actions();
  #running = new AbortController();
  #changing = false;

  constructor(view, verb, {queue, selector}) {
    Object.assign(this, {view, verb, queue});
    const number = name => h('input', {name, type: 'number', min: 0, max: 50_000_000, placeholder: 'Any'});
    this.form = form('stack', () => this.#dryRun(),
      h('fieldset.stack', {oninput: () => this.#offer(null)},
        verb !== 'discard' && field('To the queue', h('input', {name: 'to', required: verb === 'move'}),
          verb === 'replay' && 'Leave it empty for the queue that each was addressed to.'),
        field('Selector', h('textarea.code', {name: 'selector', rows: 3, spellcheck: 'false', placeholder: 'All messages'})),
        h('div.bar', field('At most', number('limit')), field('Each second', number('perSecond')),
          field('Older than, in minutes', number('olderThanMinutes'))),
        verb === 'replay' && h('label', h('input', {name: 'inDoubt', type: 'checkbox'}),
          ' Also those in doubt, which may then be received twice')),
      this.#outcome, this.#buttons);
    // A text area changes the line ends of what it is given, so the original is kept unless the user edits it.
    this.form.elements.selector.value = selector;
    this.selector = {original: selector, shown: this.form.elements.selector.value};
    this.dialog = dialog(`${VERBS[verb].name} messages of ${queue}`, h('p', VERBS[verb].effect), this.form);
    this.dialog.addEventListener('close', () => this.#running.abort());
    this.dialog.addEventListener('cancel', event => this.#changing && event.preventDefault());
    this.#offer(null);
    if (verb !== 'move') this.#dryRun();
  }

  #parameters() {
    const {to, selector, limit, perSecond, olderThanMinutes, inDoubt} = this.form.elements;
    return {
      queue: this.queue,
      to: to?.value ?? '',
      selector: selector.value === this.selector.shown ? this.selector.original : selector.value,
      limit: Number(limit.value),
      perSecond: Number(perSecond.value),
      olderThanMinutes: Number(olderThanMinutes.value),
      inDoubt: inDoubt?.checked ?? false,
    };
  }

  #offer(outcome, ...more) {
    this.#running.abort();
    update(this.#outcome, outcome);
    update(this.#buttons, [button('Cancel', () => this.dialog.close()), h('button.plain', 'Dry run'), more]);
  }

  #call(parameters) {
    this.#running = new AbortController();
    update(this.#outcome, progress());
    return call(this.verb, parameters, {
      signal: this.#running.signal,
      onProgress: (examined, total) => update(this.#outcome, progress(examined, total)),
    });
  }

  async #dryRun() {
    this.#offer(null);
    const parameters = this.#parameters();
    try {
      const tally = await this.#call({...parameters, dryRun: true});
      const words = `${VERBS[this.verb].name} ${some(tally.messages, 'message')}`;
      this.#offer(
        notice('quiet', `Dry run: this would ${words.toLowerCase()} (${bytes(tally.bytes)}).`, left(tally)),
        tally.messages > 0 && button(words, () => this.#run({...parameters, limit: tally.messages}),
          this.verb === 'discard' ? 'danger' : 'primary'));
    } catch (failure) {
      if (failure.name !== 'AbortError') this.#offer(notice('bad', failure.message));
    }
  }

  async #run(parameters) {
    this.#changing = true;
    this.form.querySelector('fieldset').disabled = true;
    update(this.#buttons, button('Stop', () => this.#running.abort()));
    this.#buttons.firstChild.focus();
    try {
      const tally = await this.#call(parameters);
      this.view.report('good', `${VERBS[this.verb].done} ${some(tally.messages, 'message')}.`, left(tally));
    } catch (failure) {
      this.view.report('warn', failure.name === 'AbortError' ? 'It stops within a few steps.' : failure.message,
        ' What was done stays done, and the ', link('audit log', 'audit'), ' has the count.');
    }
    this.dialog.close();
    this.view.reload();
  }
}

function left(tally) {
  return Object.entries(tally.left).map(([why, messages]) => [h('br'), `${count(messages)} left in place: ${why}`]);
}
