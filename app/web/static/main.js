// What clicks and keys do. The templates say it with data- attributes.
import { answer, keepCurrent, show } from "./content.js";
import { toggle } from "./player.js";
import { toast } from "./toast.js";
import { describeTurn, follow, go, openTranscript, seekInLane, step } from "./transcript.js";

const copy = (text) =>
  navigator.clipboard.writeText(text).then(
    () => toast("Copied."),
    () => prompt("Copy this:", text),
  );

const CLICKS = {
  "[data-at]": (target) => {
    if (target.matches("span") && !getSelection().isCollapsed) return;
    go(target, Number(target.dataset.at));
  },
  ".lane svg": (target, event) => seekInLane(target, event.clientX),
  "[data-copy]": (target) => copy(target.dataset.copy),
  "[data-copy-link]": (target) => copy(location.origin + target.dataset.copyLink),
  "[data-close]": (target) => target.closest("dialog").close(),
  "[data-fill]": (target) => (target.form.elements.name.value = target.dataset.fill),
  "[data-dialog]": (target) => {
    const dialog = document.getElementById(target.dataset.dialog);
    const form = dialog.querySelector("form");
    form.reset();
    form.querySelector(".problem").textContent = "";
    if (target.closest(".turn")) describeTurn(form, target.closest(".turn"));
    dialog.showModal();
  },
  "[data-swap]": async (target, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.replaceState(null, "", target.getAttribute("href"));
    await show(location.href);
    const part = document.getElementById(location.hash.slice(1));
    const top = part?.getBoundingClientRect().top;
    if (top < 0 || top > innerHeight - 200) part.scrollIntoView();
  },
};
const KEYS = { p: () => toggle(), f: () => follow(), j: () => step(1), k: () => step(-1) };

addEventListener("click", (event) => {
  for (const [selector, act] of Object.entries(CLICKS)) {
    const target = event.target.closest(selector);
    if (target) return act(target, event);
  }
});

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select") || document.querySelector("dialog[open]");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!target) return KEYS[key]?.();
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

addEventListener("submit", (event) => {
  if (!event.target.dataset.answer) return;
  event.preventDefault();
  answer(event.target);
});

openTranscript();
keepCurrent();
