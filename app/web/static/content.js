// Replacing the page's content in place: after an answer, on following a link within a page, and on a publication.
import { audio } from "./player.js";
import { toast } from "./toast.js";
import { openTranscript } from "./transcript.js";

const main = () => document.querySelector("main");
const question = () => document.querySelector("#question")?.dataset;
let latest = 0;
let answering = false;
let deafUntil = 0;

export async function show(address, unasked = false) {
  const mine = ++latest;
  const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  if (mine !== latest || (unasked && isInUse())) return;
  const asked = question()?.asks;
  const focused = document.activeElement.id;
  const opened = [...document.querySelectorAll("details[open]")].map((each) => each.id);
  const anchor = document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.closest(".turn, .quote");
  const top = anchor?.getBoundingClientRect().top;
  main().replaceWith(page.querySelector("main"));
  opened.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  const same = anchor && scrollY > 0 && document.getElementById(anchor.id);
  if (same) {
    same.closest(".block")?.style.setProperty("content-visibility", "visible");
    scrollBy(0, same.getBoundingClientRect().top - top);
  }
  document.getElementById(focused)?.focus({ preventScroll: true });
  if (question()?.asks !== asked) {
    audio.pause();
    // A key that was meant for the last question must not answer this one.
    if (unasked) deafUntil = performance.now() + 1500;
  }
  openTranscript();
}

export async function answer(form) {
  if (answering) return;
  if (performance.now() < deafUntil) return toast("The question has just changed. Look again.");
  answering = true;
  try {
    const body = JSON.stringify({ action: form.dataset.answer, ...Object.fromEntries(new FormData(form)) });
    const response = await fetch("/answers", { method: "POST", body });
    const { message } = await response.json();
    const problem = form.querySelector(".problem");
    if (!response.ok && problem) return void (problem.textContent = message);
    form.closest("dialog")?.close();
    toast(message);
    if (response.ok) document.querySelector("#busy").hidden = false;
    await show(location.href);
  } catch {
    toast("podfacts does not answer. Is it still running?");
  } finally {
    answering = false;
  }
}

function isInUse() {
  const typing = [...main().querySelectorAll("[role=search] input")].some((each) => each.value !== each.defaultValue);
  const choosing = document.activeElement.matches("select");
  return answering || typing || choosing || document.querySelector("dialog[open]") || !getSelection().isCollapsed;
}

export async function keepCurrent() {
  try {
    if (document.hidden) return;
    const status = await (await fetch("/status")).json();
    document.querySelector("#failed").hidden = !status.error;
    document.querySelector("#failed span").textContent = status.error;
    const stale = status.version !== main().dataset.version;
    if (stale && !isInUse()) await show(question()?.address ?? location.href, true);
    document.querySelector("#busy").hidden = !status.busy;
  } catch {
    // The server is away for now. The next round asks again.
  } finally {
    setTimeout(keepCurrent, 1500);
  }
}
