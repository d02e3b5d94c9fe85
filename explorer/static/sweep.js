// The four charts, and the one cursor through them. Every figure that it reads was sent with them.

import { button, clamp, element } from "./component.js";
import { createPlot } from "./plot.js";

const SETTLE_MS = 180;
const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
// Ask for more neighbours while this many are still at hand.
const LOOK_AHEAD = 12;

export function createSweep(report) {
  const [box, rule, dot] = ["plot", "rule", "dot"].map((name) => element("div", name));
  const lines = [0, 1, 2, 3].map(() =>
    element("div", "", element("b", "clipped"), element("span"), element("span"), element("span", "muted")),
  );
  const readings = element("div", "readings", ...lines);
  const slider = element("span", "clipped");
  Object.assign(slider, { role: "slider", tabIndex: 0, ariaLabel: "Cursor", ariaValueMin: 1 });
  const [back, forward] = [
    button("‹", "Previous candidate", () => step(-1)),
    button("›", "Next candidate", () => step(1)),
  ];
  const handle = element("div", "handle", back, slider, forward);
  const frame = element("div", "sweep", box, readings, rule, dot, handle);
  const plot = createPlot(box, () => {
    frame.dataset.drawn = subject;
    size = { width: box.clientWidth, height: box.clientHeight };
    show();
  });
  // `wanted` runs ahead of `at` while the figures for it are being fetched.
  let charts, subject, stops, at, wanted, hasMoved, timer, size, grip;

  const cursor = () => (hasMoved && charts.cuts ? wanted : undefined);

  function pixels(x, gain = 0) {
    const { margin, xaxis, yaxis4 } = charts.figure.layout;
    const along = (value, [low, high]) => (value - low) / (high - low);
    const tall = size.height - margin.b;
    return [
      margin.l + along(x, xaxis.range) * (size.width - margin.l - margin.r),
      tall * (1 - along(gain, yaxis4.range) * yaxis4.domain[1]),
    ];
  }

  function show() {
    if (!size) return;
    const stop = stops.get(at);
    const [index, x, title, figures, gain] = stop ?? [];
    frame.classList.toggle("resting", !stop);
    lines.forEach(({ children: [, first, second] }, row) => {
      const resting = row === 3 ? charts.resting : [];
      [first.textContent, second.textContent] = [0, 1].map((i) => (figures?.[row] ?? resting)[i] ?? "");
    });
    slider.textContent = title ?? "Drag across the charts";
    slider.ariaValueNow = (index ?? 0) + 1;
    slider.ariaValueText = stop ? `${title}, ${charts.cuts ? `gain ${figures[3][0]}` : figures[3].join(" ")}` : "not set";
    const [left, top] = stop ? pixels(x, gain) : [size.width / 2, 0];
    const width = handle.offsetWidth;
    rule.style.transform = `translateX(${left}px)`;
    dot.style.transform = `translate(${left}px, ${top}px)`;
    handle.style.transform = `translateX(${Math.round(clamp(left - width / 2, 0, size.width - width))}px)`;
  }

  function moveTo(index) {
    hasMoved = true;
    wanted = clamp(index, 0, charts.count - 1);
    if (stops.has(wanted)) at = wanted;
    show();
  }

  function settle(delay) {
    clearTimeout(timer);
    if (charts.cuts) timer = setTimeout(report, delay);
  }

  function step(by) {
    moveTo(wanted === null ? 0 : wanted + by);
    const ahead = clamp(wanted + Math.sign(by) * LOOK_AHEAD, 0, charts.count - 1);
    settle(stops.has(wanted) && stops.has(ahead) ? SETTLE_MS : 0);
  }

  function dragTo({ clientX }) {
    const x = clientX - grip - frame.getBoundingClientRect().left;
    const distance = (stop) => Math.abs(pixels(stop[1])[0] - x);
    moveTo(charts.stops.reduce((a, b) => (distance(b) < distance(a) ? b : a))[0]);
  }

  frame.addEventListener("pointerdown", (press) => {
    if (press.button || press.target.closest("button") || !charts.stops.length || !size) return;
    press.preventDefault();
    const isHeld = press.target === slider && stops.has(at);
    grip = isHeld ? press.clientX - rule.getBoundingClientRect().left : 0;
    frame.setPointerCapture(press.pointerId);
    slider.focus({ preventScroll: true, focusVisible: false });
    if (!isHeld) dragTo(press);
  });
  frame.addEventListener("pointermove", (move) => frame.hasPointerCapture(move.pointerId) && dragTo(move));
  frame.addEventListener("lostpointercapture", () => settle(0));
  slider.addEventListener("keydown", (press) => {
    const by = { ...KEY_STEPS, Home: -charts.count, End: charts.count }[press.key];
    if (!by) return;
    press.preventDefault();
    step(by);
  });

  return {
    frame,
    cursor,
    destroy() {
      clearTimeout(timer);
      plot.destroy();
    },
    update(next, about) {
      const isNew = about !== subject || next.positive !== charts.positive;
      [charts, subject] = [next, about];
      if (isNew || !hasMoved) [at, wanted, hasMoved] = [next.at, next.at, false];
      if (isNew) stops = new Map();
      for (const stop of [...next.stops, ...next.near]) stops.set(stop[0], stop);
      if (stops.has(wanted)) at = wanted;
      if (!isNew) return show();
      clearTimeout(timer);
      const { margin } = next.figure.layout;
      readings.style.inset = `0 ${margin.r}px ${margin.b}px ${margin.l}px`;
      rule.style.bottom = `${margin.b}px`;
      frame.classList.toggle("by-branch", !next.cuts);
      handle.hidden = !next.stops.length;
      slider.ariaValueMax = next.count;
      lines.forEach(({ children: [title, first, second, constant] }, row) => {
        title.textContent = next.titles[row];
        [first.className, second.className] = next.tones[row];
        constant.textContent = next.constants[row];
      });
      box.role = "img";
      box.ariaLabel = `Four charts: ${next.titles.join(", ")}`;
      plot.show(next.figure);
    },
  };
}
