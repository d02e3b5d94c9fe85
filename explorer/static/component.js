// Joins a script to Streamlit. A script's default export is `create(root, send)`, which builds its
// elements once and returns `{ update(data), destroy() }`.

export function component(create) {
  const mounted = new WeakMap();
  return ({ parentElement, data, setTriggerValue }) => {
    let own = mounted.get(parentElement);
    if (!own) {
      own = { root: parentElement.appendChild(element("div", "component")) };
      own.script = create(own.root, (event) => own.trigger("event", event));
      mounted.set(parentElement, own);
    }
    own.trigger = setTriggerValue;
    if (data !== own.data) own.script.update(JSON.parse((own.data = data)));
    return () => {
      own.script.destroy?.();
      own.root.remove();
      mounted.delete(parentElement);
    };
  };
}

// Children that are strings become text, never markup.
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(text, label, onclick, className = "") {
  const made = Object.assign(element("button", className, text), { type: "button", onclick });
  if (label) made.ariaLabel = made.title = label;
  return made;
}

export function svgElement(tag, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
