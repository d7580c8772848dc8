// Small comforts. Every page works without them.
"use strict";

function sortValue(cell) {
  const text = (cell.dataset.sort ?? cell.textContent).trim();
  const number = Number(text.replace(/[$,%\s]/g, "").replace("−", "-"));
  return text === "" ? null : Number.isNaN(number) ? text : number;
}

// Cells with no value stay last, whichever way it is sorted.
function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  const value = (row) => sortValue(row.cells[heading.cellIndex]);
  const rank = (each) => (each === null ? 2 : typeof each === "string" ? 1 : 0);
  const order = (a, b) => rank(a) - rank(b) || sign * (typeof a === "string" ? a.localeCompare(b) : a - b);
  for (const other of table.tHead.querySelectorAll("th")) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => order(value(a), value(b))));
}

function enhance() {
  for (const heading of document.querySelectorAll(".sortable thead th")) {
    const button = Object.assign(document.createElement("button"), { type: "button", onclick: () => sortBy(heading) });
    button.append(...heading.childNodes);
    heading.append(button);
  }
}

document.addEventListener("keydown", (event) => {
  const menu = document.getElementById("buyer-menu");
  if (event.key === "Escape" && menu?.open) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A second click while a form is on its way would do the thing twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  const size = [...new FormData(form).values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
  if (size > form.dataset.most) {
    event.preventDefault();
    return alert(`That is over the limit of ${form.dataset.most / 1e6} MB at a time. Send fewer or smaller files.`);
  }
  form.ariaBusy = "true";
  setTimeout(() => { form.ariaBusy = null; }, 8000);
});
window.addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// Files dropped anywhere go to the box under them, or to the page's only one.
function dropZone(event) {
  const zones = document.querySelectorAll(".drop");
  if (!event.dataTransfer.types.includes("Files")) return null;
  return event.target.closest?.(".drop") ?? (zones.length === 1 ? zones[0] : null);
}
document.addEventListener("dragover", (event) => {
  if (!dropZone(event)) return;
  event.preventDefault();
  dropZone(event).classList.add("over");
});
document.addEventListener("dragleave", (event) => dropZone(event)?.classList.remove("over"));
document.addEventListener("drop", (event) => {
  const zone = dropZone(event);
  if (!zone) return;
  event.preventDefault();
  zone.classList.remove("over");
  const input = zone.querySelector("input");
  input.files = event.dataTransfer.files;
  if (input.form.classList.contains("send-on-drop")) input.form.requestSubmit();
});

document.addEventListener("refreshed", enhance);
enhance();
