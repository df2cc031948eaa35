// Shows the page that the address names, once the server accepts the caller.
import { blacklistPage, historyPage, runningPage } from './activity.js';
import { advicePage } from './advice.js';
import { disposeHidden } from './charts.js';
import { connection } from './connection.js';
import { empty, fill, part } from './dom.js';
import { editorPage } from './editor.js';
import { loadPage } from './load.js';
import { queryPage } from './query.js';
import { askWhenRefused, enter } from './sign-in.js';
import { streamPage, streamsPage } from './streams.js';
import { tablePage } from './table.js';
import { tablesPage } from './tables.js';

const PAGES = {
  editor: editorPage,
  tables: name => (name ? tablePage(name) : tablesPage()),
  load: loadPage,
  streams: name => (name ? streamPage(name) : streamsPage()),
  history: id => (id ? queryPage(id) : historyPage()),
  running: runningPage,
  advice: advicePage,
  blacklist: blacklistPage,
};

const main = document.querySelector('main');
const tabs = [...document.querySelectorAll('nav a')];
let hasEntered = false;
let shown;

function show() {
  const [, page, argument = ''] = location.hash.split('/');
  const name = page || 'editor';
  const current = tabs.find(tab => tab.hash === `#/${name}`);
  tabs.forEach(tab => { tab.ariaCurrent = tab === current ? 'page' : null; });
  current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  document.title = current ? `${current.textContent} · Carbide` : 'Carbide';
  main.className = name === 'editor' ? 'wide' : '';
  shown = location.hash;
  fill(main, part(async () => {
    if (!hasEntered) await enter();
    hasEntered = true;
    return Object.hasOwn(PAGES, name) ? PAGES[name](decodeURIComponent(argument)) : empty('There is no such page');
  }));
  // A link that was followed is gone with its page, and the keyboard goes on from the top of the new one.
  if (document.activeElement === document.body) Object.assign(main, { tabIndex: -1 }).focus({ preventScroll: true });
  disposeHidden();
}

const notice = document.getElementById('notice');
connection.addEventListener('away', () => fill(notice, 'Cannot reach the server. What is shown may be out of date. Trying again…'));
connection.addEventListener('back', () => fill(notice));

// A page that was open goes on where it was, with what has been typed into it.
askWhenRefused(() => (hasEntered ? main.querySelectorAll('[name=again]').forEach(again => again.click()) : show()));
tabs.forEach(tab => tab.addEventListener('click', () => tab.hash === shown && show()));
// A small write ends between the two halves of a double click, or two repeats of a held key, and would run again.
const ignore = event => {
  event.preventDefault();
  event.stopPropagation();
};
addEventListener('click', event => event.detail > 1 && event.target.closest('button') && ignore(event), { capture: true });
addEventListener('keydown', event => event.repeat && event.key === 'Enter'
  && (event.ctrlKey || event.metaKey || !event.target.matches('textarea')) && ignore(event), { capture: true });
window.onhashchange = show;
show();
