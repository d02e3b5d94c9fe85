// Clocks that run inside the page, so that the driver's own delays are not counted.
(() => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const find = (selector) => document.querySelector(selector);

  function changed(isDone) {
    return new Promise((done) => {
      const observer = new MutationObserver(() => isDone() && (observer.disconnect(), done()));
      observer.observe(document.body, { attributes: true, childList: true, subtree: true });
    });
  }

  async function timed(target, isDone) {
    const started = performance.now();
    target.click();
    await changed(isDone);
    await painted();
    return (performance.now() - started) / 1000;
  }

  let frames, since, counting;
  window.probes = {
    async clicks(selectors, count, pause) {
      const times = [];
      for (let click = 0; click < count; click++) {
        const drawn = () => find(".sweep").dataset.drawn;
        const before = drawn();
        times.push(await timed(find(selectors[click % selectors.length]), () => drawn() !== before));
        await new Promise((done) => setTimeout(done, pause));
      }
      return times;
    },
    newTree(name) {
      const caption = () => find(".tree").textContent.match(/Finished in [\d,]+ steps/)?.[0];
      const before = caption();
      const radio = [...document.querySelectorAll("[role=radio]")].find((r) => r.textContent === name);
      return timed(radio, () => caption() && caption() !== before);
    },
    startCounting() {
      [frames, since] = [0, undefined];
      const tick = (now) => {
        frames += since !== undefined;
        since ??= now;
        counting = [requestAnimationFrame(tick), now];
      };
      requestAnimationFrame(tick);
    },
    frameRate() {
      cancelAnimationFrame(counting[0]);
      return (1000 * frames) / (counting[1] - since);
    },
  };
})();
