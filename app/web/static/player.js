// The one audio player. It outlives changes to the page's content.
import { toast } from "./toast.js";

const bar = document.querySelector("#player");
export const audio = bar.querySelector("audio");
export let loaded = null; // The address of the episode in the player.
let button = null;
let stop = Infinity;

export function cue({ episode, title }, seconds) {
  if (loaded !== episode) {
    loaded = episode;
    audio.src = `${episode}/audio`;
  }
  Object.assign(bar.querySelector("a"), { href: episode, textContent: title });
  bar.hidden = false;
  audio.currentTime = seconds;
  stop = Infinity;
}

// `from` lies in something with data-episode. A second press of a play button pauses.
export function play(from, seconds) {
  if (from === button && from.matches(".playing")) return audio.pause();
  button?.classList.remove("playing");
  button = from.matches(".play") ? from : null;
  if (audio.error) loaded = null;
  cue(from.closest("[data-episode]").dataset, seconds);
  stop = Number(from.dataset.stop ?? Infinity);
  button?.classList.add("playing");
  toggle(true);
}

export function toggle(playing = audio.paused) {
  if (!playing) return audio.pause();
  if (!loaded) return;
  audio.play().catch((error) => {
    if (error.name === "NotSupportedError") toast("This episode's audio is missing, or this browser cannot play it.");
  });
}

for (const event of ["pause", "error"]) audio.addEventListener(event, () => button?.classList.remove("playing"));
audio.addEventListener("timeupdate", () => {
  if (audio.currentTime < stop) return;
  stop = Infinity;
  audio.pause();
});
