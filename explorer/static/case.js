// The form of a case. It is redrawn only for another row or tree, so that typing is never undone.

import createView from "./view.js";

export default function create(root, send) {
  let shown;
  const view = createView(root, (event) => send({ ...event, serial: shown.serial }));
  const fields = () => root.querySelectorAll("[data-column]");
  root.addEventListener("input", ({ target }) => {
    if (target.type !== "search") return;
    const wanted = target.value.toLowerCase();
    for (const field of fields()) {
      field.hidden = !field.querySelector("label").textContent.toLowerCase().includes(wanted);
    }
  });
  return {
    update(form) {
      if (form.serial !== shown?.serial || form.tree !== shown.tree) {
        // The view skips HTML that it has drawn, though the visitor may have typed over it.
        view.update(`${form.html}<!-- ${form.serial} -->`);
      }
      shown = form;
      for (const field of fields()) {
        field.classList.toggle("asked", form.asked.includes(Number(field.dataset.column)));
      }
    },
  };
}
