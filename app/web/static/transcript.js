// The episode page: words that can be clicked, and a transcript that follows the audio.
import { audio, cue, loaded, play } from "./player.js";

const followButton = document.querySelector("#follow");
let episode = null;
let turns = [];
let words = {};
let marked = [];
let observer;
let position = null; // Stands in for the player's time where there is no audio.

const isSilent = () => "silent" in episode.dataset;
const time = () => position ?? audio.currentTime;

// Called for the first content, and again whenever the content is replaced.
export async function openTranscript() {
  observer?.disconnect();
  episode = document.querySelector("#episode");
  turns = [...document.querySelectorAll(".turn")];
  words = {};
  if (!turns.length) return;
  const asked = Number(new URLSearchParams(location.search).get("t"));
  const seconds = asked > 0 && Number.isFinite(asked) ? asked : 0;
  if (isSilent()) position ??= seconds;
  else if (!loaded) cue(episode.dataset, seconds);
  const opened = episode;
  const response = await fetch(`${episode.dataset.episode}/words`);
  const times = response.ok ? await response.json() : {};
  if (opened !== episode) return;
  words = times;
  // Only the words near the screen become elements.
  observer = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && [...entry.target.children].forEach(splitIntoWords)),
    { rootMargin: "600px" },
  );
  episode.querySelectorAll(".block").forEach((block) => observer.observe(block));
  mark(!marked.length && time() > 0);
}

function splitIntoWords(turn) {
  const paragraph = turn.querySelector(".text");
  if (!words[turn.id] || paragraph.firstElementChild) return;
  const [texts, starts] = words[turn.id];
  const text = paragraph.textContent;
  const pieces = document.createDocumentFragment();
  let end = 0;
  texts.forEach((word, index) => {
    const start = text.indexOf(word, end);
    if (start < 0) return;
    const span = document.createElement("span");
    span.textContent = word;
    span.dataset.at = starts[index];
    pieces.append(text.slice(end, start), span);
    end = start + word.length;
  });
  paragraph.replaceChildren(pieces, text.slice(end));
}

function mark(scroll) {
  if (!turns.length) return;
  const now = time() + 0.02; // A seek may land just short of the word.
  const turn = turns.findLast((each) => each.dataset.start <= now);
  if (turn) splitIntoWords(turn);
  const word = turn && [...turn.querySelectorAll(".text span")].findLast((each) => each.dataset.at <= now);
  for (const line of episode.querySelector(".timeline")?.querySelectorAll("line") ?? []) {
    line.setAttribute("transform", `translate(${now})`);
  }
  marked.forEach((each) => each.classList.remove("current"));
  marked = [turn, word].filter(Boolean);
  marked.forEach((each) => each.classList.add("current"));
  const box = scroll && marked.at(-1)?.getBoundingClientRect();
  if (box && (box.top < 40 || box.bottom > innerHeight - 130)) marked.at(-1).scrollIntoView({ block: "center" });
}

export function follow(following = true) {
  followButton.hidden = following || !turns.length;
  if (following) mark(true);
}

// Plays from that second, or without audio only marks the place.
export function go(from, seconds) {
  if (episode && isSilent()) position = seconds;
  else play(from, seconds);
  follow();
}

// To the next or the previous turn.
export function step(by) {
  const turn = turns[turns.indexOf(marked[0]) + by];
  if (!turn) return;
  go(turn, Number(turn.dataset.start));
  turn.querySelector("button").focus({ preventScroll: true });
}

export function seekInLane(lane, x) {
  const box = lane.getBoundingClientRect();
  go(lane, ((x - box.left) / box.width) * lane.viewBox.baseVal.width);
}

export function describeTurn(form, turn) {
  const text = turn.querySelector(".text").textContent;
  form.querySelector("blockquote").textContent = text.length > 160 ? `${text.slice(0, 160)}…` : text;
  form.elements.voice.value = turn.dataset.voice;
  // Whoever speaks a near tie may not be its voice, so the answer must not rename all of that.
  form.elements.action.value = "reassign";
  form.querySelector("[value=rename]").disabled = "nearTie" in turn.dataset;
  form.elements.start_s.value = turn.dataset.start;
  form.elements.end_s.value = Number(turn.dataset.end) + 0.001; // Takes in a last word that has no length.
}

audio.addEventListener("timeupdate", () => mark(followButton.hidden && !audio.paused && !document.querySelector("dialog[open]")));
audio.addEventListener("seeked", () => mark(followButton.hidden && marked.length > 0));
followButton.addEventListener("click", () => follow());
// Whoever scrolls while listening wants to read elsewhere.
const leave = () => audio.paused || follow(false);
addEventListener("wheel", leave, { passive: true });
addEventListener("touchmove", leave, { passive: true });
addEventListener("keydown", (event) => /^(Page|Arrow[UD]|Home|End|Tab)/.test(event.key) && leave());
addEventListener("pointerdown", (event) => event.target === document.documentElement && leave());
