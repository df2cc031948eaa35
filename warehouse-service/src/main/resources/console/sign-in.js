// Asks for a password or a token whenever the server wants one. The page waits behind the form, with all that was typed.
import { authorize, connection, greet } from './connection.js';
import { el, failure, fill } from './dom.js';
import { adoptDraft, forgetDraft } from './draft.js';
import { keepFor } from './storage.js';

const place = document.getElementById('sign-in');
const main = document.querySelector('main');
let signedInAs = null;

/** Loading the page anew drops the credentials and everything that was read with them. */
function signOut() {
  forgetDraft();
  location.reload();
}

/** Fails unless the server accepts the caller. */
export async function enter() {
  const { user } = await greet();
  // Nothing of one user's pages may stay for another. The editor's text is kept for its own user.
  if (signedInAs && signedInAs !== user) return new Promise(() => location.reload());
  signedInAs = user;
  keepFor(user);
  adoptDraft();
  fill(document.getElementById('account'), user && [el('span', user), el('button', { onclick: signOut }, 'Sign out')]);
}

function headerFor(user, secret) {
  const pair = String.fromCodePoint(...new TextEncoder().encode(`${user}:${secret}`));
  return user ? `Basic ${btoa(pair)}` : `Bearer ${encodeURIComponent(secret.trim())}`;
}

function form(onSignIn) {
  const user = el('input', { name: 'user', autocomplete: 'username', autocapitalize: 'none', value: signedInAs ?? '' });
  const secret = el('input', { name: 'secret', type: 'password', autocomplete: 'current-password', required: true });
  const outcome = el('div');
  const onsubmit = async event => {
    event.preventDefault();
    authorize(headerFor(user.value.trim(), secret.value));
    try {
      await enter();
    } catch (error) {
      authorize(null);
      fill(outcome, failure(error));
      return;
    }
    fill(place);
    main.hidden = false;
    onSignIn();
  };
  return el('form.card.sign-in', { onsubmit },
    el('h1', signedInAs ? 'Sign in again' : 'Sign in'),
    Boolean(signedInAs) && el('p', 'The server no longer accepts your password or token. What you have typed is kept.'),
    el('label', 'User', user, el('small', 'Leave empty to use a token.')),
    el('label', 'Password or token', secret),
    outcome,
    el('button.primary', 'Sign in'));
}

export function askWhenRefused(onSignIn) {
  connection.addEventListener('refused', () => {
    if (main.hidden) return;
    main.hidden = true;
    fill(place, form(onSignIn)).querySelector(signedInAs ? '[name=secret]' : '[name=user]').focus();
  });
}
