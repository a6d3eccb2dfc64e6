const box = document.querySelector("#toast");
let timer;

export function toast(message) {
  box.textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => (box.textContent = ""), 2000 + 40 * message.length);
}
