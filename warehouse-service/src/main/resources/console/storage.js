// What the browser keeps for a user of the console. Never a password, and never a result.

/** Empty on a server with no users. */
let owner = '';

export const keepFor = user => { owner = user; };

const nameOf = (key, user = owner) => `carbide/${user}/${key}`;

/** A browser may have its storage turned off, or full. */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

const storage = open => ({
  read: (key, user) => attempt(() => open().getItem(nameOf(key, user))),
  remove: (key, user) => attempt(() => open().removeItem(nameOf(key, user))),
  /** Tells whether the value is kept. */
  write: (key, value) => Boolean(attempt(() => open().setItem(nameOf(key), value) ?? true)),
});

/** Lasts over a reload. */
export const inTab = storage(() => sessionStorage);

/** Is shared among tabs, and lasts when they are closed. */
export const inBrowser = storage(() => localStorage);
