"""The pages. Each is a module here with a `show(workspace)`, and a line in `PAGES`."""

# Module -> title, in the order of the top bar.
PAGES = {
    "data": "Data",
    "grow": "Grow",
    "prune": "Prune",
    "compare": "Compare",
    "predict": "Predict",
    "export": "Export",
    "learn": "Learn",
}
HOME = "grow"
