// The buttons and slider that step through the learner's decisions.

import { button, clamp, element } from "./component.js";

const STEP_MS = 900;
// A request can be lost with the connection.
const GIVE_UP_MS = 2000;

export function createPlayback(send) {
  // One request is out at a time, and only the latest wish follows it.
  let [shown, wanted, askedAt, playing, timer] = [null, 0, -Infinity, false, 0];

  function ask(step) {
    slider.value = wanted = clamp(step, 0, shown.last);
    if (wanted === shown.step || performance.now() - askedAt < GIVE_UP_MS) return;
    askedAt = performance.now();
    send({ type: "step", step: wanted });
  }

  function setPlaying(isOn) {
    playing = isOn;
    play.textContent = isOn ? "Pause" : "Play";
    play.dataset.icon = isOn ? "pause" : "play";
    clearTimeout(timer);
  }

  function go(step) {
    setPlaying(false);
    ask(step);
  }

  function toggle() {
    setPlaying(!playing);
    if (playing) ask(wanted >= shown.last ? 0 : wanted + 1);
  }

  const stepper = (icon, label, target) => {
    const made = button("", label, () => go(target()), "control");
    made.dataset.icon = icon;
    return made;
  };
  const play = button("", "", toggle, "control primary");
  const slider = Object.assign(element("input"), { type: "range", min: 0, ariaLabel: "Step" });
  slider.oninput = () => go(slider.valueAsNumber);
  const caption = element("span", "caption");
  const bar = element(
    "div",
    "playback",
    stepper("first", "First step", () => 0),
    stepper("back", "Step back ( , )", () => wanted - 1),
    play,
    stepper("forward", "Step forward ( . )", () => wanted + 1),
    stepper("last", "Finished tree", () => shown.last),
    slider,
    caption,
  );
  setPlaying(false);
  const keys = { " ": toggle, ",": () => go(wanted - 1), ".": () => go(wanted + 1) };

  return {
    bar,
    pause: () => setPlaying(false),
    // What a key does, unless it is the space bar on a button.
    action: ({ key, target }) => shown && !(key === " " && target.closest("button")) && keys[key],
    update(state) {
      const wasAsked = askedAt > -Infinity && state?.last === shown?.last;
      const hasMoved = state?.step !== shown?.step || state?.last !== shown?.last;
      shown = state;
      bar.hidden = !state;
      if (!state) return setPlaying(false);
      slider.max = state.last;
      slider.ariaValueText = caption.textContent = state.caption;
      slider.style.setProperty("--growing", `${(100 * state.grown) / Math.max(state.last, 1)}%`);
      if (!hasMoved) return;
      askedAt = -Infinity;
      if (!wasAsked || state.step === state.last) setPlaying(false);
      ask(wasAsked ? wanted : state.step);
      clearTimeout(timer);
      if (playing) timer = setTimeout(() => ask(wanted + 1), STEP_MS);
    },
  };
}
