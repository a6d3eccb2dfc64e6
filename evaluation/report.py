"""An audit as one HTML file that needs no script and no network."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .audit import FEW_SPEAKERS, Audit, Confusion
from .measures import MEASURES, Estimate

_MOST_HEATMAP_ROWS = 16


@dataclass(frozen=True)
class _Heatmap:
    names: list[str]
    cells: dict[tuple[str, str], Confusion]
    highest: float
    is_cut: bool


def render_report(audit: Audit) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(str(__package__)), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters.update(percent=percent, interval=interval, minutes=minutes)
    templates.globals.update(measures=MEASURES, few=FEW_SPEAKERS, axis_end=_axis_end, heatmap=_heatmap)  # pyright: ignore
    return templates.get_template("report.html").render(audit=audit, rules=scoring_rules(audit))


def scoring_rules(audit: Audit) -> str:
    collar = f"a collar of {audit.collar_s:g} s" if audit.collar_s else "no collar"
    return f"{collar}, overlap {'scored' if audit.overlap_scored else 'left out'}"


def percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}"


def interval(estimate: Estimate | None) -> str:
    if estimate is None or estimate.low is None:
        return percent(estimate and estimate.value)
    return f"{percent(estimate.value)} ({percent(estimate.low)}–{percent(estimate.high)})"


def minutes(seconds: float) -> str:
    return f"{seconds / 60:.1f}"


def _axis_end(estimates: Iterable[Estimate | None]) -> float:
    """The least round number that holds them all."""
    highest = max([1, *(each.high or each.value for each in estimates if each)])
    power = 10 ** math.floor(math.log10(highest))
    return next(step * power for step in (1, 2, 3, 4, 6, 8, 10) if step * power >= highest)


def _heatmap(confusion: Sequence[Confusion], names: Sequence[str]) -> _Heatmap:
    """Of too many names, those with the most confusion."""
    involved: Counter[str] = Counter()
    for each in confusion:
        involved.update(dict.fromkeys((each.spoke, each.heard_as), each.seconds))
    kept = set(sorted(names, key=lambda name: -involved[name])[:_MOST_HEATMAP_ROWS])
    cells = {(each.spoke, each.heard_as): each for each in confusion if {each.spoke, each.heard_as} <= kept}
    highest = max([0.01, *(each.share for each in cells.values())])
    return _Heatmap([name for name in names if name in kept], cells, highest, len(kept) < len(names))
