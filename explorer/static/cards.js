// What the diagram and the outline share: a node's words, its bar of classes, and their keyboard.

import { element } from "./component.js";

export const has = (node, flag) => node.flags.includes(flag);

const SPOKEN = { hand: "made by hand", different: "differs", faded: "cut away" };

function classBar(node, colours) {
  const bar = element("span", "mix");
  for (const [index, share] of node.mix ?? []) {
    const part = bar.appendChild(element("i"));
    part.style.cssText = `width:${share * 100}%;background:${colours[index]}`;
  }
  return bar;
}

// Fills `item` unless it already shows this node.
export function fillItem(item, node, colours) {
  const { x, ...content } = node;
  const signature = JSON.stringify([content, colours[node.class], colours.length]);
  if (item.signature === signature) return;
  item.signature = signature;
  item.className = ["node", ...node.flags].join(" ");
  item.dataset.node = node.id;
  item.role = "treeitem";
  item.ariaLevel = node.depth + 1;
  item.ariaExpanded = has(node, "branching") ? has(node, "open") : null;
  item.style.setProperty("--class", colours[node.class] ?? "");
  item.style.setProperty("--depth", node.depth);
  item.title = node.full ?? [node.title, node.detail].filter(Boolean).join(" ");
  const spoken = [node.answer, `${node.title} ${node.detail ?? ""}`.trim(), node.rows && `${node.rows} rows`];
  item.ariaLabel = [...spoken, ...node.flags.map((flag) => SPOKEN[flag])].filter(Boolean).join(", ");
  item.replaceChildren(
    element("span", "fold"),
    element("span", "answer", node.answer ?? ""),
    element("b", "name", ` ${node.title} `),
    element("span", "detail", node.detail ? `${node.detail} ` : ""),
    classBar(node, colours),
    element("span", "rows", node.rows ?? ""),
  );
}

// Keeps one element for each key, so that it moves rather than blinks.
export function reconcile(elements, parent, keyed, make) {
  for (const [key, old] of elements) {
    if (keyed.has(key)) continue;
    old.remove();
    elements.delete(key);
  }
  let last = null;
  for (const key of keyed.keys()) {
    if (!elements.has(key)) elements.set(key, make());
    const due = last ? last.nextSibling : parent.firstChild;
    last = elements.get(key);
    if (last !== due) parent.insertBefore(last, due);
  }
}

// What a key asks for at a node: `{ go }` to another, or `{ open }` for this one.
export function keyMeaning(key, node, nodes, isOutline) {
  const line = isOutline ? nodes : nodes.filter((each) => each.depth === node.depth);
  const along = (step) => ({ go: line[line.indexOf(node) + step] });
  const isFolded = has(node, "branching") && !has(node, "open");
  const up = { go: node === nodes[0] ? undefined : nodes.find((each) => each.id === node.parent) };
  const down = isFolded
    ? { open: true }
    : { go: nodes.slice(1).find((each) => each.parent === node.id) };
  const shared = {
    Home: { go: nodes[0] },
    Enter: has(node, "branching") ? { open: isFolded } : { go: node },
  };
  const arrows = isOutline
    ? [along(-1), along(1), has(node, "open") ? { open: false } : up, down]
    : [up, down, along(-1), along(1)];
  return shared[key] ?? arrows[["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"].indexOf(key)];
}
