// One visit to one page: its parameters, its calls, and their end when the user moves on.

import {call} from './api.js';
import {h, printable, update} from './dom.js';
import {notice, progress} from './parts.js';

const POLL_MS = 2500;

export class View {
  #leaving = new AbortController();
  #trouble = h('div', {role: 'alert'});
  #outcome = h('div', {role: 'status'});
  #content = h('div');
  #latest = new AbortController();
  #load;
  #onLoggedOut;

  constructor(root, parameters, onLoggedOut) {
    this.root = root;
    this.parameters = parameters;
    this.#onLoggedOut = onLoggedOut;
  }

  /** Lays the page out. The controls stay as they are while the content below them changes. */
  begin(title, ...controls) {
    document.title = printable(title) + ' · Waybill';
    this.root.replaceChildren();
    update(this.root, [h('h1', {tabindex: -1}, title), controls, this.#trouble, this.#outcome, this.#content]);
  }

  /** Shows what `load` returns. It is given a function that calls the server. */
  show(load) {
    this.#load = load;
    update(this.#content, progress());
    return this.reload();
  }

  /** Shows it, and keeps it up to date while the tab is in sight. */
  async live(load) {
    await this.show(load);
    while (!this.#leaving.signal.aborted) {
      await new Promise(resolve => setTimeout(resolve, POLL_MS));
      if (!document.hidden && !this.#leaving.signal.aborted) await this.reload();
    }
  }

  async reload() {
    this.#latest.abort();
    this.#latest = new AbortController();
    const signal = AbortSignal.any([this.#leaving.signal, this.#latest.signal]);
    const onProgress = (examined, total) => update(this.#content, progress(examined, total));
    try {
      const content = await this.#load((name, parameters) => call(name, parameters, {signal, onProgress}), onProgress);
      signal.throwIfAborted();
      update(this.#content, content);
      update(this.#trouble, null);
      this.#content.className = '';
    } catch (failure) {
      if (signal.aborted) return;
      if (failure.status === 401) return this.#onLoggedOut();
      update(this.#trouble, notice(failure.status === 503 ? 'warn' : 'bad', failure.message));
      if (this.#content.querySelector('.working')) update(this.#content, null);
      this.#content.className = 'stale';
    }
  }

  /** Makes a call that changes something, and says what came of it. */
  async act(name, parameters, success) {
    try {
      await call(name, parameters);
      this.report('good', success);
    } catch (failure) {
      this.report('bad', failure.message);
    }
    await this.reload();
    // The button that was pressed may be gone.
    if (document.activeElement === document.body) this.root.querySelector('h1').focus();
  }

  report(tone, ...content) {
    update(this.#outcome, notice(tone, content));
  }

  leave() {
    this.#leaving.abort();
  }
}
