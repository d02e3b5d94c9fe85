// HTML from the server's templates. An element with `data-event` sends it when used, with its value.

export default function create(root, send) {
  const fire = (source, details) => send({ ...JSON.parse(source.dataset.event), ...details });
  root.addEventListener("click", ({ target }) => {
    const source = target.closest("button[data-event]");
    if (source) fire(source);
  });
  root.addEventListener("change", ({ target }) => {
    if (!target.dataset.event) return;
    fire(target, { value: target.type === "checkbox" ? target.checked : target.value });
  });
  root.addEventListener("submit", (submission) => {
    submission.preventDefault();
    const form = new FormData(submission.target);
    fire(submission.target, Object.fromEntries([...form.keys()].map((k) => [k, form.getAll(k)])));
  });
  root.addEventListener("keydown", (press) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[press.key];
    if (!step || press.target.role !== "tab") return;
    const tabs = [...press.target.parentElement.querySelectorAll("[role=tab]")];
    const tab = tabs.at((tabs.indexOf(press.target) + step) % tabs.length);
    tab.focus();
    tab.click();
  });

  // When the focused control has gone or is switched off, the keyboard goes on from close by.
  function refocus(same) {
    root.tabIndex = -1;
    const near = root.querySelector(".primary:enabled") ?? root.querySelector("button:enabled");
    (same && !same.disabled ? same : (near ?? root)).focus({ preventScroll: true });
  }

  let shown;
  return {
    // Elements with an id keep their focus and their scrolling.
    update(html) {
      if (html === shown) return;
      const focused = root.contains(document.activeElement) && document.activeElement.id;
      const scrolled = [...root.querySelectorAll(".scrolls[id]")].map((box) => [
        box.id,
        box.scrollLeft,
        box.scrollTop,
      ]);
      root.innerHTML = shown = html;
      const find = (id) => root.querySelector(`#${CSS.escape(id)}`);
      for (const [id, left, top] of scrolled) if (left || top) find(id)?.scrollTo(left, top);
      if (focused) refocus(find(focused));
    },
  };
}
