"""Reads a drawn picture back, for the tests."""

from xml.etree import ElementTree

SVG, TOOLTIP = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}title"


class Seen:
    """A picture's SVG, as the words and tooltips of each node and branch."""

    def __init__(self, picture):
        self.root = ElementTree.fromstring(picture.svg)
        groups = [g for g in self.root.iter(f"{SVG}g") if g.get("class") in ("node", "edge")]
        self.parts = {group.findtext(f"{SVG}title"): group for group in groups}
        self.nodes = {name for name in self.parts if "->" not in name}
        self.size = [float(side) for side in self.root.get("viewBox").split()[2:]]

    def words(self, name=None):
        part = self.root if name is None else self.parts[name]
        return " ".join(" ".join(text.text for text in part.iter(f"{SVG}text")).split())

    def tooltip(self, name):
        return next(self.parts[name].iter(f"{SVG}a")).get(TOOLTIP)

    def line(self, name):
        return next(self.parts[name].iter(f"{SVG}path")).attrib

    def marked(self):
        return {
            name
            for name in self.parts.keys() - self.nodes
            if self.line(name)["stroke"] == "#1c2430"
        }

    def pixels_on_a_slide(self, points):
        return points * min(1920 / self.size[0], 1080 / self.size[1])
