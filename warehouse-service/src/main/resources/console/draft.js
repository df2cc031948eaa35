// The editor's text, kept in the browser. A tab has its own, and a new tab starts with what was typed last.
import { inBrowser, inTab } from './storage.js';

const KEY = 'draft';

export const savedDraft = () => inTab.read(KEY) ?? inBrowser.read(KEY) ?? '';

/** Tells whether a reload would bring the text back. */
export function saveDraft(text) {
  inBrowser.write(KEY, text);
  return inTab.write(KEY, text);
}

/** Whoever uses this browser next finds no text. The tab keeps it until it is closed. */
export const forgetDraft = () => inBrowser.remove(KEY);
