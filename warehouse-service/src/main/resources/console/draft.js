// The editor's text, kept in the browser. A tab has its own, and a new tab starts with what was typed last.
import { inBrowser, inTab } from './storage.js';

const KEY = 'draft';

export const savedDraft = () => inTab.read(KEY) ?? inBrowser.read(KEY) ?? '';

/** Tells whether a reload would bring the text back. */
export function saveDraft(text) {
  inBrowser.write(KEY, text);
  return inTab.write(KEY, text);
}

/** What was typed before the server had users goes to the first who signs in with no text of their own. */
export function adoptDraft() {
  const ownerless = inTab.read(KEY, '') ?? inBrowser.read(KEY, '');
  if (ownerless && !savedDraft() && saveDraft(ownerless)) [inTab, inBrowser].forEach(storage => storage.remove(KEY, ''));
}

/** Whoever uses this browser next finds no text. The tab keeps it until it is closed. */
export const forgetDraft = () => inBrowser.remove(KEY);
