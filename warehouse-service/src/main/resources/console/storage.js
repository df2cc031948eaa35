// What the browser keeps for a user of the console. Never a password, and never a result.

let prefix = 'carbide/';

export const keepFor = user => { prefix = `carbide/${user}/`; };

/** A browser may have its storage turned off, or full. */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

const storage = open => ({
  read: key => attempt(() => open().getItem(prefix + key)),
  remove: key => attempt(() => open().removeItem(prefix + key)),
  /** Tells whether the value is kept. */
  write: (key, value) => Boolean(attempt(() => open().setItem(prefix + key, value) ?? true)),
});

/** Lasts over a reload. */
export const inTab = storage(() => sessionStorage);

/** Is shared among tabs, and lasts when they are closed. */
export const inBrowser = storage(() => localStorage);
