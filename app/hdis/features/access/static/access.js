// Browsers offer the clipboard only over HTTPS or on localhost. Elsewhere one tap selects the whole link.
"use strict";

const copy = document.getElementById("copy");
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.getElementById("link").textContent);
  copy.textContent = "Copied";
});
