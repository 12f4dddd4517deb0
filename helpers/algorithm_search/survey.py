"""The scratch that a network's layers need, and what to do about it."""

from collections.abc import Iterator, Mapping, Sequence

from helpers.algorithm_search.algorithms import ALGORITHMS
from helpers.algorithm_search.measured import candidates
from helpers.algorithm_search.model.layer import ConvParameters
from helpers.algorithm_search.model.scratch import DEFAULT_LIMIT
from helpers.algorithm_search.parameters import check_layers
from helpers.arguments import whole
from helpers.kit import Shown, table
from helpers.kit.markup import escape, paragraph

Needs = dict[str, int]  # bytes of scratch, by algorithm
CAVEAT = (
    "Bytes of scratch going forward, by the formulas of MIOpen in 2019, and not your GPU's. "
    "n/a: does not apply. FFT counts only where MIOpen offered it: 5×5 kernels on a few sizes."
)


def survey(layers: Mapping[str, ConvParameters], limit: float = DEFAULT_LIMIT) -> Shown:
    """Each algorithm's scratch for each of {name: conv_layer(...)}, and what the limit excludes."""
    check_layers(layers)
    if isinstance(limit, float) and limit.is_integer():
        limit = int(limit)
    limit = whole("limit", limit, 0)
    needs = {name: needs_of(layer) for name, layer in layers.items()}
    rows = [[name, *_cells(sizes, limit)] for name, sizes in needs.items()]
    shown = table(["Layer", *ALGORITHMS, "Fits the limit"], rows)
    findings = [
        _searches(layers),
        *_hungriest(layers, needs),
        *_exclusions(needs, limit),
    ]
    text = "\n".join([shown.text, CAVEAT, *findings])
    items = "".join(f"<li>{escape(finding)}</li>" for finding in findings)
    return Shown(text, f"{shown.markup}{paragraph(escape(CAVEAT))}<ul>{items}</ul>")


def needs_of(layer: ConvParameters) -> Needs:
    offered = [each for each in candidates(layer) if each.name != "fft" or miopen_has_fft(layer)]
    return {each.name: each.scratch_size(layer) for each in offered}


def miopen_has_fft(layer: ConvParameters) -> bool:
    """Our FFT takes any kernel. MIOpen 1.8.1's, whose formula we use, took only these layers."""
    n, c, k = layer.batch, layer.channels, layer.filters
    return (
        layer.dtype == "float32"
        and layer.kernel == (5, 5)
        and layer.padding == ((2, 2), (2, 2))
        and layer.size in [(side, side) for side in (7, 14, 27, 28)]
        and max(n, k) <= 512
        and all(planes % 16 == 0 for planes in (n * c, c * k, n * k))
    )


def _cells(sizes: Needs, limit: int) -> list[str]:
    cells = {name: f"{n:,}" if n <= limit else f"{n:,} (over)" for name, n in sizes.items()}
    fitting = ", ".join(name for name, n in sizes.items() if n <= limit)
    return [*(cells.get(name, "n/a") for name in ALGORITHMS), fitting or "NOTHING"]


def _searches(layers: Mapping[str, ConvParameters]) -> str:
    return (
        f"Searches in the first forward pass: {len(set(layers.values()))}, one for each different "
        "layer. Keep the batch and the input size fixed, or they run again."
    )


def _hungriest(layers: Mapping[str, ConvParameters], needs: dict[str, Needs]) -> Iterator[str]:
    most = {name: max(sizes.values()) for name, sizes in needs.items() if any(sizes.values())}
    top = sorted(most, key=most.__getitem__, reverse=True)[:3]
    if not top:
        yield "No algorithm needs scratch for these layers, so no limit can exclude one."
        return
    yield "Most scratch: " + "; ".join(_greatest(name, needs[name]) for name in top) + "."
    name, layer = top[0], layers[top[0]]
    algorithm = ALGORITHMS[_hungriest_algorithm(needs[name])]
    half = layer.batch // 2
    smaller = algorithm.scratch_size(layer._replace(batch=half))
    if half and smaller < most[name]:
        yield f'With a batch of {half}, "{name}" would need {smaller:,} bytes for {algorithm}.'
    else:
        yield f'A smaller batch would not reduce that for "{name}". A smaller input would.'


def _exclusions(needs: dict[str, Needs], limit: int) -> Iterator[str]:
    most = max(max(sizes.values()) for sizes in needs.values())
    stuck = [name for name, sizes in needs.items() if min(sizes.values()) > limit]
    if most <= limit:
        if most:
            yield (
                f"The limit of {limit:,} excludes nothing. Layers take turns with their scratch, "
                f"so {most:,} would do."
            )
        return
    for algorithm in ALGORITHMS:
        over = [name for name, sizes in needs.items() if sizes.get(algorithm, 0) > limit]
        if over:
            yield f"The limit of {limit:,} excludes {algorithm} for {_listed(over)}."
    if stuck:
        least = max(min(needs[name].values()) for name in stuck)
        yield (
            f"Nothing fits for {_listed(stuck)}, so the network cannot run. Use a smaller input, "
            f"or raise the limit to {least:,}."
        )
    else:
        yield (
            "Every layer can still run, but perhaps more slowly. To give the search every choice, "
            f"raise the limit to {most:,}."
        )


def _hungriest_algorithm(sizes: Needs) -> str:
    return max(sizes, key=sizes.__getitem__)


def _greatest(name: str, sizes: Needs) -> str:
    algorithm = _hungriest_algorithm(sizes)
    return f'"{name}" needs {sizes[algorithm]:,} bytes for {algorithm}'


def _listed(names: Sequence[object], most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(f'"{name}"' for name in names[:most]) + more
