import {call, keepToken} from './api.js';
import {h, update} from './dom.js';
import {field, form, notice} from './parts.js';

/** Resolves to the page for somebody who is not logged in. */
export async function login(problem, onLoggedIn) {
  document.title = 'Log in · Waybill';
  const trouble = h('div', {role: 'alert'}, problem && notice('bad', problem));
  const hasUsers = await call('has-users').catch(() => null);
  return h('main.login',
    h('div.brand', h('img', {src: 'icon.svg', alt: ''}), h('h1', 'Waybill')),
    trouble,
    hasUsers === true && passwordForm(trouble, onLoggedIn),
    hasUsers === false && h('p', 'To log in, open the last one-time link that ', h('code', 'waybill serve'),
      ' printed. It prints a new one each time that one is used.'));
}

function passwordForm(trouble, onLoggedIn) {
  const user = h('input', {name: 'user', autocomplete: 'username', autocapitalize: 'none', required: true});
  const password = h('input', {name: 'password', type: 'password', autocomplete: 'current-password', required: true});
  const submit = async () => {
    try {
      keepToken(await call('log-in', {user: user.value.trim(), password: password.value}));
      onLoggedIn();
    } catch (failure) {
      update(trouble, notice('bad', failure.message));
      password.select();
    }
  };
  return form('stack', submit, field('User', user), field('Password', password), h('button.primary', 'Log in'));
}
