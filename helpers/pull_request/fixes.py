"""Our own fix for each issue, by its number."""

from helpers.pull_request.files import DATA, Edit, Files, edited, original

FIXES = {
    31: [
        Edit(
            "sprig/codec.py",
            '''\
    def decode(self) -> np.ndarray:
        """The weights, as float32."""
        levels = LEVELS[_unpack(self.codes, self.shape[1])]
        if self.axis == BY_ROW:
            return levels * self.scales[:, None]
''',
            '''\
    def decode(self, rows: slice = slice(None)) -> np.ndarray:
        """These rows of the weights, as float32."""
        levels = LEVELS[_unpack(self.codes[rows], self.shape[1])]
        if self.axis == BY_ROW:
            return levels * self.scales[rows, None]
''',
        ),
        Edit("sprig/quantized.py", "from sprig.codec", "import numpy as np\n\nfrom sprig.codec"),
        Edit(
            "sprig/quantized.py",
            "        product = x.data @ self.weight.decode().T\n",
            """\
        # Each output needs only its own row, so only a few rows are ever held as floats.
        blocks = [slice(start, start + 16) for start in range(0, self.weight.shape[0], 16)]
        parts = [x.data @ self.weight.decode(rows).T for rows in blocks]
        product = np.concatenate(parts, axis=-1)
""",
        ),
    ],
    34: [
        Edit(
            "sprig/windows.py",
            """\
    pixel = images.itemsize
    row = width * pixel
    channel = height * row
    image = channels * channel
    return as_strided(
        images.ravel(order="K"),  # the order that is least likely to need a copy
""",
            """\
    image, channel, row, pixel = images.strides
    return as_strided(
        images,
""",
        )
    ],
    38: [
        Edit("sprig/conv.py", "import Tensor, record", "import Tensor, needs_grad, record"),
        Edit(
            "sprig/conv.py",
            "        result = kernels @ matrix.mT\n",
            """\
        result = kernels @ matrix.mT
        if needs_grad(x, weight):
            matrix = matrix.copy()  # backward runs after the buffer has been given back
""",
        ),
    ],
    42: [
        Edit(
            "sprig/module.py",
            "parameter.data = np.array(state[name], np.float32)",
            "parameter.assign(state[name])",
        )
    ],
    45: [
        Edit(
            "sprig/checkpoint.py",
            '        arrays[prefix + "scales"] = layer.weight.scales\n',
            '        arrays[prefix + "scales"] = layer.weight.scales\n'
            '        arrays[prefix + "scales_along"] = layer.weight.axis\n',
        ),
        Edit(
            "sprig/checkpoint.py",
            "            axis = shape.index(len(scales))"
            "  # one scale for each row, or for each column\n",
            """\
            if prefix + "scales_along" in arrays:
                axis = int(arrays[prefix + "scales_along"])
            else:  # an older file, which leaves a square matrix in doubt
                axis = shape.index(len(scales))
""",
        ),
    ],
}

# The two right ways to mend this issue round differently, and a test may suit only one of them.
OTHER_FIXES = {34: [Edit("sprig/windows.py", 'images.ravel(order="K")', "images.ravel()")]}

# These change what a test can see and leave the fault, so a test of the fault must still fail.
HALF_FIXES = {45: FIXES[45][:1]}


def our_test(path: str) -> Files:
    """Our own test, to go at this path of the project. A sound pull request has none."""
    held = DATA / "answers" / path.rpartition("/")[2]
    return {path: held.read_text(encoding="utf-8")} if held.exists() else {}


def solved() -> Files:
    """The project with every issue mended, and all of our tests in place."""
    files = edited(original(), [edit for fix in FIXES.values() for edit in fix])
    for path in list(files):
        files |= our_test(path)
    return files
