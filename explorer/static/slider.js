// A slider that reports while it is being dragged. Streamlit's own waits until it is let go.

import { element } from "./component.js";

const REPORT_EVERY_MS = 90;

export default function create(root, send) {
  const [name, reading] = [element("span"), element("b")];
  const input = Object.assign(element("input"), { type: "range", min: 0 });
  root.append(element("div", "slider", name, reading, input));
  let words, timer;

  const read = () => (reading.textContent = input.ariaValueText = words[input.value]);
  input.addEventListener("input", () => {
    read();
    timer ??= setTimeout(() => {
      timer = undefined;
      send({ type: "slide", place: input.valueAsNumber });
    }, REPORT_EVERY_MS);
  });
  return {
    // Only the first place is taken: later ones are echoes, and lag behind the hand.
    update(data) {
      name.textContent = input.ariaLabel = data.label;
      input.max = data.words.length - 1;
      if (!words) input.value = data.place;
      words = data.words;
      read();
    },
    destroy: () => clearTimeout(timer),
  };
}
