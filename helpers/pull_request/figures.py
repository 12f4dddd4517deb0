"""The pictures of notebook 07."""

from helpers.kit import Figure, draw
from helpers.kit.draw import Box


def method() -> Figure:
    find = ["Reproduce\nsee it yourself", "Shrink\nto a few numbers", "Trace\nback to the cause"]
    mend = ["Test\nand watch it fail", "Fix\nand watch it pass", "Describe\nfor the reviewer"]

    def steps(texts: list[str], tone: str, title: str) -> draw.Drawing:
        names = [text.partition("\n")[0] for text in texts]
        columns = [[Box(text, tone)] for text in texts]
        return draw.boxes(columns, list(zip(names, names[1:])), title, gap=40)

    return Figure(
        draw.column(steps(find, "blue", "First find it"), steps(mend, "good", "Then mend it")),
        "Six steps. To find the fault: reproduce, shrink and trace. To mend it: test, fix and "
        "describe.",
    )


def two_writers() -> Figure:
    assign, load = Box("assign\ntensor.py", "good"), Box("load_state\nmodule.py", "bad")
    version, data = Box("version", "purple"), Box("data", "purple")
    key, rows = Box("the cache's key\nlayers.py"), Box("the cached rows\nlayers.py")
    drawing = draw.boxes(
        [[assign, load], [version, data], [key, rows]],
        [
            ("assign", "version"),
            ("assign", "data"),
            ("load_state", "data"),
            ("version", "the cache's key", "goes into"),
            ("data", "the cached rows", "goes into"),
        ],
        headings=["Who writes", "The parameter", "What the layer keeps"],
        gap=90,
    )
    return Figure(
        drawing,
        "assign changes both the data and the version. load_state changes only the data. The "
        "cached rows are made from the data, but the key watches only the version.",
    )
