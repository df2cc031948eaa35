// Requests to the server, as whoever has signed in, and what they tell of the connection.

/** Tells of `away` when the server stops answering, `back` when it answers again, and `refused` when it wants a sign-in. */
export const connection = new EventTarget();

export const PATIENCE_MS = 10_000;
const RETRY_MS = 1000;

/** Kept in memory alone, so that no password lies in the browser's storage. */
let authorization = null;
let refusal = null;
/** For a password: its user, and when the server first and last accepted it. */
let accepted = null;
let greeting = null;
let watch = null;
let clockLead = 0;

export const errorOf = described => Object.assign(new Error(), described);

export const pause = ms => new Promise(resolve => setTimeout(resolve, ms));

/** Whether a request that failed so may succeed later, or after a new sign-in. */
export const mayPass = error => ['UNREACHABLE', 'UNAVAILABLE', 'UNAUTHENTICATED', 'TOO_MANY_REQUESTS'].includes(error.code);

/** The time on the server's clock, which the browser's may be far from. */
export const serverTime = () => Date.now() + clockLead;

export function authorize(header) {
  authorization = header;
  refusal = null;
  accepted = null;
}

function refuse() {
  refusal = errorOf({ code: 'UNAUTHENTICATED', message: 'You were signed out.' });
  connection.dispatchEvent(new Event('refused'));
}

/** A tab that signed in while a password still held has that password too, and need not fail with it to find out. */
const otherTabs = new BroadcastChannel('refused-passwords');
otherTabs.onmessage = ({ data: refused }) => {
  if (!refusal && accepted?.user === refused.user && accepted.first <= refused.last) refuse();
};

/** The request may or may not have arrived. */
export function unreachable() {
  if (!watch) {
    watch = setInterval(() => fetch('health', { signal: AbortSignal.timeout(PATIENCE_MS) }).then(response => response.ok && noteAnswer(response), () => {}), RETRY_MS);
    connection.dispatchEvent(new Event('away'));
  }
  return errorOf({ code: 'UNREACHABLE', message: 'Cannot reach the server.' });
}

function noteAnswer(response) {
  // The header has whole seconds.
  const lead = Date.parse(response.headers.get('Date')) - Date.now();
  clockLead = Math.abs(lead) > 2000 ? lead : 0;
  if (watch) {
    clearInterval(watch);
    watch = null;
    connection.dispatchEvent(new Event('back'));
  }
}

/** `isQuick` gives up on an answer that is long in coming, since a network may swallow a request without ever failing it. */
async function exchange(path, { headers, signal, isQuick, ...options }) {
  // Each further try of a refused password would count as a guess.
  if (refusal) throw refusal;
  const sent = authorization;
  const patience = new AbortController();
  const timer = isQuick && setTimeout(() => patience.abort(), PATIENCE_MS);
  const response = await fetch(path, {
    ...options,
    signal: isQuick ? patience.signal : signal,
    // Otherwise the browser would answer a refusal with a dialog of its own.
    credentials: 'omit',
    headers: { ...headers, ...(sent && { Authorization: sent }) },
  }).catch(error => {
    throw signal?.aborted ? error : unreachable();
  }).finally(() => clearTimeout(timer));
  const { error } = response.ok ? {} : await response.json().catch(() => ({}));
  // A proxy answers for a server that is away, and not in Carbide's words.
  if (response.status >= 500 && !error?.code) throw unreachable();
  noteAnswer(response);
  if (response.ok) return response;
  const failure = errorOf(error?.code ? error : { message: `The server answered with status ${response.status}.` });
  if (failure.code === 'UNAUTHENTICATED' && sent === authorization && !refusal) {
    if (accepted) otherTabs.postMessage(accepted);
    refuse();
  }
  throw failure;
}

const hasPassword = () => authorization?.startsWith('Basic');

async function askWho() {
  const reply = await (await exchange('api/v1', { isQuick: true })).json().catch(() => Promise.reject(unreachable()));
  if (hasPassword()) accepted = { user: reply.user, first: accepted?.first ?? Date.now(), last: Date.now() };
  return reply;
}

/** Asks whom the server takes the caller for. Those who ask at the same time share one request. */
export const greet = () => (greeting ??= askWho().finally(() => { greeting = null; }));

/** A page sends its requests together. One goes ahead of them, so that a password that has changed fails only once. */
export async function send(path, options) {
  if (hasPassword()) await greet();
  return exchange(path, options);
}
