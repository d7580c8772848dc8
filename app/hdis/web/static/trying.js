// A form of class "trying" works out its answer as it is typed in. Without this script its button does the same.
// The parts marked data-fresh are replaced, and the boxes never are, so typing is not disturbed.
"use strict";

(() => {
  const PAUSE_MS = 350;
  let pause, running;

  function addressOf(form) {
    const seen = JSON.parse(form.elements.seen?.value ?? "{}");
    const tried = [...new FormData(form)].filter(([name, value]) => name !== "seen" && value !== (seen[name] ?? ""));
    return `${form.getAttribute("action")}?${new URLSearchParams(tried)}`;
  }

  function markMistakes(form, fresh) {
    for (const box of form.querySelectorAll(".field [id][name]")) {
      const twin = fresh.getElementById(box.id);
      if (!twin) continue;
      for (const name of ["aria-invalid", "aria-describedby"]) {
        twin.hasAttribute(name) ? box.setAttribute(name, twin.getAttribute(name)) : box.removeAttribute(name);
      }
      document.getElementById(`${box.id}-help`)?.remove();
      box.closest(".field").append(fresh.getElementById(`${box.id}-help`) ?? "");
    }
  }

  async function update(form) {
    clearTimeout(pause);
    running?.abort();
    running = new AbortController();
    const address = addressOf(form);
    try {
      const reply = await fetch(address, { signal: running.signal });
      const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
      if (!fresh.querySelector("form.trying")) return location.assign(address);
      markMistakes(form, fresh);
      for (const part of form.querySelectorAll(reply.ok ? "[data-fresh]" : "[data-fresh][role=status]")) {
        part.replaceChildren(...(fresh.getElementById(part.id)?.childNodes ?? []));
      }
      form.classList.toggle("behind", !reply.ok);
      history.replaceState(null, "", address);
    } catch (error) {
      if (error.name !== "AbortError") form.classList.add("behind");
    }
  }

  document.addEventListener("input", (event) => {
    const form = event.target.closest("form.trying");
    clearTimeout(pause);
    if (form) pause = setTimeout(() => update(form), PAUSE_MS);
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.matches("form.trying") || event.submitter?.hasAttribute("formaction")) return;
    event.preventDefault();
    update(event.target);
  });
})();
