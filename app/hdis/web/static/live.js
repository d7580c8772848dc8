// Keeps the page current. Without this script everything still works; it only needs reloading by hand.
"use strict";

const EVERY_MS = 2000;
const FOCUSABLE = "a, button, input, select, textarea, summary, [tabindex]";
const page = () => document.getElementById("page");
const note = document.getElementById("live");
let edited = page().dataset.sent === "yes"; // a form that came back holds what was typed
let misses = 0;

document.addEventListener("input", () => { edited = true; });

// An address that names no buyer means "the first", who can become someone else.
function pinTheBuyer() {
  const here = new URL(location.href);
  for (const [name, value] of new URL(page().dataset.address, here).searchParams) here.searchParams.set(name, value);
  history.replaceState(null, "", here);
}

// `seen` puts it on screen; otherwise only a screen reader hears it.
function say(text, seen) {
  if (note.textContent !== text) note.textContent = text;
  note.className = seen ? "toast" : "unseen";
}

function isTyping() {
  return edited || document.activeElement.matches("input:not([type=file]), select, textarea");
}

function isChoosing() {
  return document.querySelector(".confirm[open], [aria-busy], .drop.over") || document.getElementById("menu").matches(":popover-open");
}

async function get(address, patience) {
  return fetch(address, { signal: AbortSignal.timeout(patience) });
}

// Keeps the reader's place: what was open stays open, and the focus and the last message stay where they were.
function replaceWith(fresh) {
  const next = fresh.getElementById("page");
  const sheets = (root) => [...root.querySelectorAll("link[rel=stylesheet]")].map((link) => link.getAttribute("href")).join();
  if (!next || sheets(fresh) !== sheets(document)) return location.reload();
  const focus = [...page().querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  for (const details of next.querySelectorAll("details[id]")) details.open = document.getElementById(details.id)?.open ?? details.open;
  next.querySelector("#said").replaceWith(document.getElementById("said"));
  page().replaceWith(next);
  document.title = fresh.title;
  document.dispatchEvent(new Event("refreshed"));
  next.querySelectorAll(FOCUSABLE)[focus]?.focus({ preventScroll: true });
}

async function refresh() {
  const reply = await get(`/api/version${new URL(page().dataset.address, location.href).search}`, 10000);
  if (reply.status === 401) return say("You have been signed out. Reload the page to sign in again.", true);
  const { version } = await reply.json();
  if (version === page().dataset.version || isChoosing()) return say("", false);
  // Figures beside a calculator may now be old, which is worth interrupting for. A form that saves shows none.
  if (isTyping()) return say("Something has changed since this page was opened. What you typed is kept.", !document.querySelector("main form[method=post]"));
  const html = await (await get(location.href, 120000)).text();
  if (isTyping() || isChoosing()) return;
  replaceWith(new DOMParser().parseFromString(html, "text/html"));
  say(`Updated: ${document.querySelector("h1").textContent}`, false);
}

async function watch() {
  if (!document.hidden) {
    try {
      await refresh();
      misses = 0;
    } catch {
      // One miss may be a restart.
      if (++misses > 1) say("GTA-HDIS is not answering, so this page may be out of date.", true);
    }
  }
  setTimeout(watch, EVERY_MS);
}

pinTheBuyer();
setTimeout(watch, EVERY_MS);
