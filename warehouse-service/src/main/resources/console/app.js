// Shows the page that the address names, once the server accepts the caller.
import { authorize, json, whenSignInIsNeeded } from './api.js';
import { advicePage, blacklistPage, historyPage, runningPage } from './activity.js';
import { disposeHidden } from './charts.js';
import { el, empty, failure, fill, later } from './dom.js';
import { editorPage } from './editor.js';
import { queryPage } from './query.js';
import { tablePage, tablesPage } from './tables.js';

const PAGES = {
  editor: editorPage,
  tables: name => (name ? tablePage(name) : tablesPage()),
  history: id => (id ? queryPage(id) : historyPage()),
  running: runningPage,
  advice: advicePage,
  blacklist: blacklistPage,
};

const main = document.querySelector('main');
let signedInAs = null;

async function show() {
  const [, page, argument = ''] = location.hash.split('/');
  const name = page || 'editor';
  document.querySelectorAll('nav a').forEach(tab => { tab.ariaCurrent = tab.hash === `#/${name}` ? 'page' : null; });
  const content = async () => (Object.hasOwn(PAGES, name) ? PAGES[name](decodeURIComponent(argument)) : empty('There is no such page'));
  main.className = name === 'editor' ? 'wide' : '';
  fill(main, later(content()));
  disposeHidden();
}

function signInForm() {
  const user = el('input', { name: 'user', autocomplete: 'username' });
  const secret = el('input', { name: 'secret', type: 'password', autocomplete: 'current-password', required: true });
  const outcome = el('div');
  const onsubmit = async event => {
    event.preventDefault();
    const pair = String.fromCodePoint(...new TextEncoder().encode(`${user.value}:${secret.value}`));
    authorize(user.value ? `Basic ${btoa(pair)}` : `Bearer ${encodeURIComponent(secret.value.trim())}`);
    try {
      await enter();
    } catch (error) {
      authorize(null);
      fill(outcome, failure(error));
    }
  };
  return el('form.card.sign-in', { onsubmit },
    el('h1', 'Sign in'),
    el('label', 'User', user, el('small', 'Leave empty to use a token.')),
    el('label', 'Password or token', secret),
    outcome,
    el('button.primary', 'Sign in'));
}

async function enter() {
  const { user: name } = await json('GET', 'api/v1');
  signedInAs = name;
  // Loading the page anew drops the credentials and everything that was read with them.
  fill(document.getElementById('account'), name && [name, el('button', { onclick: () => location.reload() }, 'Sign out')]);
  window.onhashchange = show;
  await show();
}

whenSignInIsNeeded(() => {
  if (signedInAs) {
    location.reload();
  } else if (!main.querySelector('.sign-in')) {
    window.onhashchange = null;
    main.className = '';
    fill(main, signInForm()).querySelector('input').focus();
  }
});

enter().catch(error => main.querySelector('.sign-in') ?? fill(main, failure(error)));
