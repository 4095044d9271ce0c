// All that the page knows of Chainlit's internals: its selectors, and mends to its behaviour.
// pyproject.toml pins the minor version that this was written against.

const INPUT = "#chat-input";
const COMPOSER = "#message-composer";
const SEND = "#chat-submit";
const STOP = "#stop-button";
const HELP = "#readme-button";
const QUESTION = '[data-step-type="user_message"]';
const SCROLLING_PANE = ".overflow-y-auto";
const PHONE_SIDEBAR = '[data-sidebar="sidebar"][data-mobile="true"]';
const SIDEBAR_TOGGLE = "#sidebar-trigger-button";
const LEAVES_SIDEBAR = '#thread-history a, #new-chat-button, [cmdk-item]';
const THREAD_MENU = "#thread-options";
const PASSWORD = "#password";

const STYLE = String.raw`
#upload-button, .lx-local #user-nav-button { display: none; }
${COMPOSER} { flex-direction: row; align-items: flex-end; min-height: 0; padding: 0.4rem 0.6rem 0.4rem 1.1rem; }
${COMPOSER} > :has(${INPUT}) { align-self: center; min-width: 0; }
${COMPOSER} ${INPUT} { display: block; margin-top: 0; padding: 0.5rem 0; }
${COMPOSER} > :last-child { margin-bottom: 0.25rem; }
/* The button that scrolls down would cover the middle of a table. */
main .absolute.bottom-4.justify-center { left: auto; right: 1.5rem; }
.ai-message > :last-child { min-width: 0; }
${QUESTION} .bg-accent { max-width: 85%; min-width: 0; }
${QUESTION} pre { max-height: 16rem; overflow-y: auto; }
#thread-history [role="status"] { border: 0; background: none; filter: grayscale(1); }
/* The sign-in page has no picture, and its form says what a toast would repeat as a code. */
.lg\:grid-cols-2:has(${PASSWORD}) { grid-template-columns: 1fr; }
.lg\:grid-cols-2:has(${PASSWORD}) > .bg-muted, body:has(${PASSWORD}) [data-sonner-toaster] { display: none; }
@media (max-width: 640px) {
  .ai-message > :first-child, .watermark { display: none !important; }
}`;

const style = new CSSStyleSheet();
style.replaceSync(STYLE);
document.adoptedStyleSheets.push(style);

const find = (selector) => document.querySelector(selector);

export const messageBox = () => find(INPUT);
export const composer = () => find(COMPOSER);
export const helpButton = () => find(HELP);
export const isAnswering = () => Boolean(find(STOP));
export const lastQuestion = () => [...document.querySelectorAll(QUESTION)].at(-1);
export const paneOf = (node) => node.closest(SCROLLING_PANE);

export function onPageChange(listener) {
  new MutationObserver(listener).observe(document.body, { childList: true, subtree: true });
}

// `listener` runs before Chainlit's own, and may stop the event.
export function beforeSending(listener) {
  const sends = ({ key, shiftKey, target, defaultPrevented }) =>
    key === "Enter" && !shiftKey && !defaultPrevented && target.matches(INPUT);
  document.addEventListener("keydown", (event) => sends(event) && listener(event), true);
  document.addEventListener("click", (event) => event.target.closest(SEND) && listener(event), true);
}

// React notices only a value that is set past its own setter.
export function setMessage(text) {
  Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(messageBox(), text);
  messageBox().dispatchEvent(new Event("input", { bubbles: true }));
}

// Chainlit passes window messages on over its socket. Unlike postMessage, this is in step with sending.
export function tellServer(data) {
  dispatchEvent(new MessageEvent("message", { data }));
}

// A chat's address makes Chainlit connect twice, each time after this request, and the socket that
// is opened last wins. The cookie only serves polling, which is off.
const fetchFromServer = window.fetch;
window.fetch = (resource, options) =>
  String(resource).endsWith("/set-session-cookie") ? Promise.resolve(Response.json({})) : fetchFromServer(resource, options);

// At "/", Chainlit goes straight back to the chat that it holds.
addEventListener("popstate", (event) => {
  if (location.pathname !== "/") return;
  event.stopImmediatePropagation();
  location.reload();
});

// What the server said when it turned a chat's address away.
const arrival = new URLSearchParams(location.hash.slice(1));
if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
export const chatWasMissing = arrival.has("no-such-chat");

// After signing in, Chainlit always goes to "/".
onPageChange(() => {
  if (!arrival.has("chat") || location.pathname !== "/") return;
  location.replace(`/thread/${encodeURIComponent(arrival.get("chat"))}`);
  arrival.delete("chat");
});

// On a phone, the sidebar would stay over the chat that was picked in it.
document.addEventListener(
  "click",
  ({ target }) => {
    if (!target.closest(LEAVES_SIDEBAR) || target.closest(THREAD_MENU)) return;
    setTimeout(() => find(`${PHONE_SIDEBAR}[data-state="open"] ${SIDEBAR_TOGGLE}`)?.click());
  },
  true,
);
