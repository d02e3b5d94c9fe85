"""Which parts of a tree are open on screen, and which node is selected."""

from itertools import count, pairwise

from algorithms.tree import Tree

# A node with more branches shows this many at first, and as many more each time it is asked.
BRANCHES_AT_A_TIME = 24
# Of a very deep tree, only this many levels above and below the followed node are drawn.
LEVELS_IN_REACH = 30
_serials = count()


class TreeView:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        # Tells a click on this tree from a late click on the one that it replaced.
        self.serial = next(_serials)
        self.selected = 0
        # What the visitor opened (True) or folded (False). The rest opens as far as there is room.
        self.chosen: dict[int, bool] = {}
        self.branches_shown: dict[int, int] = {}

    def select(self, node: int) -> None:
        """Select a node, and open the way to it."""
        self.selected = int(node)
        self.chosen.update(dict.fromkeys(self.tree.path(node)[:-1], True))

    def set_open(self, node: int, is_open: bool) -> None:
        self.chosen[node] = is_open
        is_far = self.tree.depth[node] >= self.tree.depth[self.selected] + LEVELS_IN_REACH
        if is_far if is_open else node in self.tree.path(self.selected):
            self.selected = node

    def show_more(self, node: int) -> None:
        shown = self.branches_shown.get(node, BRANCHES_AT_A_TIME)
        self.branches_shown[node] = shown + BRANCHES_AT_A_TIME

    def carried_to(self, tree: Tree) -> "TreeView":
        """A view of another tree that keeps the visitor's place wherever the two trees agree."""
        view = TreeView(tree)
        if tree.columns != self.tree.columns:
            return view
        twins = {0: 0}
        # Parents come before their children.
        for node in sorted({*self.chosen, *self.tree.path(self.selected)}):
            twin = twins.get(node)
            if twin is None or self.tree.is_leaf[node] or tree.is_leaf[twin]:
                continue
            if self.tree.split(node) == tree.split(twin):
                twins.update(zip(self.tree.children(node), tree.children(twin), strict=True))
                if node in self.chosen:
                    view.chosen[twin] = self.chosen[node]
        for _, node in pairwise(self.tree.path(self.selected)):
            view.selected = twins.get(node, view.selected)
        return view
