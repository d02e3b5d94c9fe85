// The tree as boxes joined by ribbons, each as wide as its rows and striped by class.

import { createCamera } from "./camera.js";
import { fillItem, reconcile } from "./cards.js";
import { element, svgElement } from "./component.js";

// The size of a node, as in tree.css, and the distances between nodes.
const [WIDTH, HEIGHT, ACROSS, DOWN] = [132, 62, 142, 112];
const WIDEST_RIBBON = 34;
const READABLE_ZOOM = 0.8;
const LARGEST_FIT = 1.25;

const ribbonWidth = (node) => Math.max(1.5, (node.share ?? 0) * WIDEST_RIBBON);

function boxAround(nodes) {
  const [xs, depths] = [nodes.map((node) => node.x), nodes.map((node) => node.depth)];
  return {
    left: Math.min(...xs) * ACROSS - WIDTH / 2,
    right: Math.max(...xs) * ACROSS + WIDTH / 2,
    top: Math.min(...depths) * DOWN - 4,
    bottom: Math.max(...depths) * DOWN + HEIGHT + 10,
  };
}

function drawRibbon(group, node, from, colours) {
  const [top, bottom] = [node.depth * DOWN - (DOWN - HEIGHT), node.depth * DOWN];
  const middle = (top + bottom) / 2;
  const width = ribbonWidth(node);
  // A slanting band looks thinner than it is, so its stripes also step down through the bend.
  const slant = Math.max(-1, Math.min(1, (from - node.x * ACROSS) / 90));
  const stripes = node.mix?.length ? node.mix : [[-1, 1]];
  while (group.children.length > stripes.length) group.lastChild.remove();
  let edge = -width / 2;
  stripes.forEach(([index, share], at) => {
    const side = (offset) => [from + offset, node.x * ACROSS + offset, middle + offset * slant * 0.9];
    const [a, b, bend] = side(edge);
    const [c, d, otherBend] = side((edge += share * width));
    const path = group.children[at] ?? group.appendChild(svgElement("path"));
    const down = `M${a} ${top}C${a} ${bend} ${b} ${bend} ${b} ${bottom}`;
    path.setAttribute("d", `${down}L${d} ${bottom}C${d} ${otherBend} ${c} ${otherBend} ${c} ${top}Z`);
    path.style.color = colours[index] ?? "var(--border)";
    path.style.strokeWidth = Math.min(share * 2, 0.8);
  });
  group.setAttribute("class", node.flags.join(" "));
}

export function createDiagram() {
  const [ribbons, labels, items] = [svgElement("svg"), element("div"), element("div")];
  ribbons.ariaHidden = labels.ariaHidden = true;
  const world = element("div", "world", ribbons, labels, items);
  const frame = element("div", "diagram", world);
  const camera = createCamera(frame, world);
  const [ribbonOf, labelOf, itemOf] = [new Map(), new Map(), new Map()];
  let shown;

  function drawBranches(nodes, byId, colours) {
    const branches = new Map(nodes.slice(1).map((node) => [node.id, node]));
    reconcile(ribbonOf, ribbons, branches, () => svgElement("g"));
    reconcile(labelOf, labels, branches, () => element("span"));
    for (const [parent, children] of Map.groupBy(branches.values(), (node) => node.parent)) {
      let edge = byId.get(parent).x * ACROSS - children.reduce((s, n) => s + ribbonWidth(n), 0) / 2;
      const isShort = children.length === 2 && children.every((node) => node.answer?.length <= 3);
      for (const node of children) {
        const from = edge + ribbonWidth(node) / 2;
        edge += ribbonWidth(node);
        drawRibbon(ribbonOf.get(node.id), node, from, colours);
        const label = labelOf.get(node.id);
        const x = isShort ? from + (node.x * ACROSS - from) * 0.62 : node.x * ACROSS;
        label.className = ["branch-label", ...node.flags].join(" ");
        label.textContent = label.title = node.answer ?? "";
        label.style.translate = `${x}px ${node.depth * DOWN - (isShort ? 21 : 14)}px`;
      }
    }
  }

  // All of the tree if it can be read at that size, and otherwise the node being followed.
  function follow(anchor, glide) {
    const whole = boxAround(shown.nodes);
    const fits = camera.zoomToFit(whole) >= READABLE_ZOOM;
    if (fits || !glide) camera.frameBox(whole, READABLE_ZOOM, LARGEST_FIT, glide);
    const family = shown.nodes.filter((node) => node.id === anchor || node.parent === anchor);
    if (fits || !family.length) return;
    camera.reveal(boxAround(family), glide);
    camera.reveal(boxAround(family.slice(0, 1)), glide);
  }

  const resizing = new ResizeObserver(() => shown && follow(shown.followed, false));
  resizing.observe(frame);

  return {
    frame,
    itemOf,
    zoomBy: camera.zoomBy,
    fit: () => camera.frameBox(boxAround(shown.nodes), 0, LARGEST_FIT, true),
    destroy: () => resizing.disconnect(),
    // `anchor` is the node that the visitor last opened or folded, if any.
    draw(drawing, anchor) {
      const { nodes, colours } = drawing;
      const before = shown;
      const byId = new Map(nodes.map((node) => [node.id, node]));
      shown = drawing;
      drawBranches(nodes, byId, colours);
      reconcile(itemOf, items, byId, () => element("div"));
      for (const node of nodes) {
        const item = itemOf.get(node.id);
        fillItem(item, node, colours);
        item.style.translate = `${node.x * ACROSS - WIDTH / 2}px ${node.depth * DOWN}px`;
      }
      const shape = (each) => each.nodes.map((node) => node.id).join();
      const id = anchor ?? drawing.followed;
      if (!before) return follow(id, false);
      if (before.serial !== drawing.serial) {
        camera.frameBox(boxAround(nodes), READABLE_ZOOM, LARGEST_FIT, true);
      } else if (shape(before) === shape(drawing)) {
        const moved = before.followed !== drawing.followed && byId.has(id);
        return moved && camera.reveal(boxAround([byId.get(id)]), true);
      } else {
        const was = before.nodes.find((node) => node.id === id);
        if (was && byId.has(id)) camera.panBy((was.x - byId.get(id).x) * ACROSS, true);
      }
      follow(id, true);
    },
  };
}
