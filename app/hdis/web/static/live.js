// Keeps the page current. Without this script everything still works; it only needs reloading by hand.
"use strict";

const EVERY_MS = 2000;
const FOCUSABLE = "a, button, input, summary, [tabindex]";
const page = () => document.getElementById("page");
const note = document.getElementById("live");
let edited = false;
let misses = 0;

document.addEventListener("input", () => { edited = true; });

// `seen` puts it on screen; otherwise only a screen reader hears it.
function say(text, seen) {
  if (note.textContent !== text) note.textContent = text;
  note.className = seen ? "toast" : "unseen";
}

function isTyping() {
  return edited || document.activeElement.matches("input");
}

async function get(address, patience) {
  return fetch(address, { signal: AbortSignal.timeout(patience) });
}

// Keeps the reader's place: what was open stays open, and the focus stays where it was.
function replaceWith(fresh) {
  const next = fresh.getElementById("page");
  const focus = [...page().querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  const open = [...page().querySelectorAll("details[open]")].map((details) => details.id);
  for (const details of next.querySelectorAll("details")) details.open = open.includes(details.id);
  page().replaceWith(next);
  document.title = fresh.title;
  document.dispatchEvent(new Event("refreshed"));
  next.querySelectorAll(FOCUSABLE)[focus]?.focus({ preventScroll: true });
}

async function refresh() {
  const { version } = await (await get(`/api/version${location.search}`, 10000)).json();
  if (version === page().dataset.version) return say("", false);
  if (!isTyping()) {
    const html = await (await get(location.href, 120000)).text();
    if (!isTyping()) {
      replaceWith(new DOMParser().parseFromString(html, "text/html"));
      return say(`Updated: ${document.querySelector("h1").textContent}`, false);
    }
  }
  say("There are newer figures. They will be used when you send the form.", true);
}

async function watch() {
  if (!document.hidden) {
    try {
      await refresh();
      misses = 0;
    } catch {
      // One miss may be a restart.
      if (++misses > 1) say("GTA-HDIS is not answering, so this page may be out of date. Start it again.", true);
    }
  }
  setTimeout(watch, EVERY_MS);
}

setTimeout(watch, EVERY_MS);
