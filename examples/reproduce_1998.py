#!/usr/bin/env python3
"""Reproduces the four experiments of Williams and Singh (1998) on a running Goldfish service.

Prints the published and reproduced results as a Markdown table, and plots the paper's Figures 1 to 4 as SVG.
If the service requires an API key, set GOLDFISH_API_KEY.
"""

import argparse
import json
import math
import os
import sys
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from statistics import quantiles
from typing import Any

Json = Any
# (steps, value) pairs.
Curve = list[tuple[float, float]]

PROBLEMS = ("two-state", "matrix-game", "grid-world", "multi-server-queue")
SEED_COUNT = 21
POLICY_POINT_COUNT = 50


@dataclass
class ApiClient:
    url: str

    def send_request(self, path: str, body: Json = None, method: str | None = None) -> Json:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, method=method)
        if api_key := os.environ.get("GOLDFISH_API_KEY"):
            request.add_header("Authorization", f"Bearer {api_key}")
        with urllib.request.urlopen(request) as response:
            return json.loads(response.read() or "null")

    def run_experiment(self, problem: str, **design: Json) -> Json:
        """Runs williams-singh, whose defaults on these problems are the paper's settings, and waits for the result."""
        session = {"problem": problem, "algorithm": "williams-singh"}
        experiment = self.send_request("/experiments", {"name": f"1998: {problem}", "session": session, **design})
        while experiment["status"] in ("queued", "running"):
            experiment = self.send_request(f"/experiments/{experiment['id']}?wait=30")
        if any(run.get("stopReason") != "steps" for cell in experiment["cells"] for run in cell["runs"]):
            sys.exit(f"A run ended before its step limit; see {self.url}/experiments/{experiment['id']}")
        return experiment

    def fetch_estimate_curve(self, run: Json) -> Curve:
        points = self.send_request(f"/sessions/{run['sessionId']}/progress")["points"]
        return [(point["steps"], point["estimate"]) for point in points if "estimate" in point]

    def fetch_action_probabilities(self, run: Json) -> dict[str, float]:
        """Returns the final policy of `run`, whose problem must have the single observation "none"."""
        return dict(self.send_request(f"/sessions/{run['sessionId']}/policy")["probabilities"]["none"])


@dataclass
class Reproduction:
    problem: str
    published: Json
    runs: list[Json]
    estimate_curves: list[Curve]


def reproduce_problem(client: ApiClient, problem: str) -> Reproduction:
    runs = client.run_experiment(problem, seeds=SEED_COUNT)["cells"][0]["runs"]
    published = client.send_request(f"/problems/{problem}")["published"]
    return Reproduction(problem, published, runs, [client.fetch_estimate_curve(run) for run in runs])


def trace_policy(client: ApiClient, reproduction: Reproduction) -> dict[str, Curve]:
    """Returns each action's probability as a function of the step count, for the first seed.

    A session stores only its latest policy. With constant hyperparameters, a shorter run with the same seed is a prefix
    of the full run, so a grid of step budgets yields the intermediate policies.
    """
    problem, full_run = reproduction.problem, reproduction.runs[0]
    budgets = [full_run["steps"] * index // POLICY_POINT_COUNT for index in range(1, POLICY_POINT_COUNT + 1)]
    experiment = client.run_experiment(problem, seeds=[full_run["seed"]], grid={"steps": [1, *budgets]})
    curves: dict[str, Curve] = {}
    for [run] in (cell["runs"] for cell in experiment["cells"]):
        if run["steps"] in budgets and client.fetch_estimate_curve(run)[-1] not in reproduction.estimate_curves[0]:
            sys.exit(f"{problem}: the run of {run['steps']} steps is not a prefix of the full run.")
        for action, probability in client.fetch_action_probabilities(run).items():
            curves.setdefault(action, []).append((run["steps"], probability))
    client.send_request(f"/experiments/{experiment['id']}", method="DELETE")
    return curves


# Results table.


def compute_max_error(probabilities: Sequence[float], optimum: Sequence[float]) -> float:
    """Returns the L-infinity distance between `probabilities` and `optimum`."""
    return max(abs(a - b) for a, b in zip(probabilities, optimum, strict=True))


def build_table_row(client: ApiClient, reproduction: Reproduction) -> str:
    problem, published = reproduction.problem, reproduction.published
    if optimum := published.get("optimalProbabilities"):
        actions = client.send_request(f"/problems/{problem}")["actions"]
        policies = [client.fetch_action_probabilities(run) for run in reproduction.runs]
        values = [compute_max_error([policy.get(action, 0) for action in actions], optimum) for policy in policies]
        published_policy = published.get("learnedProbabilities")
        published_value = f"{compute_max_error(published_policy, optimum):.4f}" if published_policy else "a plot only"
        metric, best = "largest error of a probability", min(values)
    else:
        values = [run["value"] for run in reproduction.runs]
        published_value = str(published["learnedAverageReward"])
        metric, best = "average reward", max(values)
    lower, median, upper = quantiles(values, method="inclusive")
    return f"| `{problem}` | {metric} | {published_value} | {median:.4f} | {lower:.4f} to {upper:.4f} | {best:.4f} |"


# SVG figure. Lengths are in SVG user units; LEFT, RIGHT, TOP and BOTTOM bound the axes within one plot.

PLOT_WIDTH, PLOT_HEIGHT = 480, 270
LEFT, RIGHT, TOP, BOTTOM = 56, 400, 40, 226
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
REFERENCE_COLOR = "#555"
REFERENCE_STYLE = f'stroke="{REFERENCE_COLOR}" stroke-dasharray="5 4"'


def render_text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(text)}</text>'


def compute_ticks(minimum: float, maximum: float) -> list[float]:
    """Returns at most seven ticks that cover [minimum, maximum], spaced by 1, 2 or 5 times a power of ten."""
    span = maximum - minimum
    magnitude = 10.0 ** math.floor(math.log10(span / 5))
    spacing = next(factor * magnitude for factor in (1, 2, 5, 10) if span / (factor * magnitude) <= 5)
    return [index * spacing for index in range(math.floor(minimum / spacing), math.ceil(maximum / spacing) + 1)]


class Plot:
    """The SVG elements of one subplot, with axes that cover `curves` and `reference_values`."""

    def __init__(self, title: str, curves: Sequence[Curve], reference_values: Sequence[float]) -> None:
        y_values = [*reference_values, *(y for curve in curves for _, y in curve)]
        self.x_ticks = compute_ticks(0, max(curve[-1][0] for curve in curves))
        self.y_ticks = compute_ticks(min(y_values), max(y_values))
        self.elements = [render_text(LEFT, TOP - 16, title, 'font-size="14" font-weight="bold"')]
        self.elements.append(render_text((LEFT + RIGHT) / 2, BOTTOM + 34, "steps", 'text-anchor="middle"'))
        for x in self.x_ticks:
            self.elements.append(render_text(self.scale_x(x), BOTTOM + 17, f"{x:,.0f}", 'text-anchor="middle"'))
        for y in self.y_ticks:
            self.add_horizontal_line(y, 'stroke="#e6e6e6"')
            self.elements.append(render_text(LEFT - 8, self.scale_y(y) + 4, f"{y:g}", 'text-anchor="end"'))

    def scale_x(self, steps: float) -> float:
        return LEFT + (RIGHT - LEFT) * steps / self.x_ticks[-1]

    def scale_y(self, value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (value - self.y_ticks[0]) / (self.y_ticks[-1] - self.y_ticks[0])

    def add_polyline(self, curve: Curve, attributes: str) -> None:
        points = " ".join(f"{self.scale_x(x):.1f},{self.scale_y(y):.1f}" for x, y in curve)
        self.elements.append(f'<polyline points="{points}" {attributes}/>')

    def add_horizontal_line(self, value: float, attributes: str = REFERENCE_STYLE) -> None:
        self.add_polyline([(0, value), (self.x_ticks[-1], value)], attributes)

    def add_legend(self, entries: Sequence[tuple[str, str]]) -> None:
        for index, (label, color) in enumerate(entries):
            self.elements.append(render_text(RIGHT + 8, TOP + 4 + 16 * index, label, f'fill="{color}"'))


def plot_estimates(figure_number: str, reproduction: Reproduction) -> Plot:
    """Plots the median and quartiles of the average reward estimate over all seeds, and the first seed's curve."""
    curves = reproduction.estimate_curves
    steps = [x for x, _ in curves[0]]
    quartiles = [quantiles([y for _, y in points], method="inclusive") for points in zip(*curves, strict=True)]
    lower, median, upper = (list(zip(steps, values, strict=True)) for values in zip(*quartiles, strict=True))
    published_reward = reproduction.published.get("learnedAverageReward")
    # The two problems without a published average reward both have an optimum of 0.
    reference, reference_label = (0, "optimum") if published_reward is None else (published_reward, "paper's policy")
    plot = Plot(f"{figure_number} {reproduction.problem}: reward estimate", [lower, upper, curves[0]], [reference])
    plot.add_polyline(lower + upper[::-1], f'fill="{COLORS[0]}" opacity="0.2"')
    plot.add_horizontal_line(reference)
    plot.add_polyline(curves[0], f'fill="none" stroke="{COLORS[1]}"')
    plot.add_polyline(median, f'fill="none" stroke="{COLORS[0]}" stroke-width="2"')
    plot.add_legend(
        [("median", COLORS[0]), ("quartiles", "#6aa9cf"), ("seed 1", COLORS[1]), (reference_label, REFERENCE_COLOR)]
    )
    return plot


def plot_policy(figure_number: str, reproduction: Reproduction, curves: dict[str, Curve]) -> Plot:
    """Plots the action probabilities in `curves`, with a reference line at each optimal probability."""
    optimum = sorted(set(reproduction.published["optimalProbabilities"]))
    plot = Plot(f"{figure_number} {reproduction.problem}: probabilities, seed 1", list(curves.values()), [0, *optimum])
    for probability in optimum:
        plot.add_horizontal_line(probability)
    for curve, color in zip(curves.values(), COLORS, strict=False):
        plot.add_polyline(curve, f'fill="none" stroke="{color}" stroke-width="2"')
    plot.add_legend([*zip(curves, COLORS, strict=False), ("optimum", REFERENCE_COLOR)])
    return plot


def render_svg(plots: Sequence[Plot]) -> Iterator[str]:
    """Yields the lines of an SVG document with `plots` in two columns."""
    view_box = f"0 0 {2 * PLOT_WIDTH + 20} {math.ceil(len(plots) / 2) * PLOT_HEIGHT}"
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" font-family="sans-serif" font-size="12">'
    yield f"<title>Figures 1 to 4 of Williams and Singh (1998), from {SEED_COUNT} seeds of Goldfish</title>"
    yield '<rect width="100%" height="100%" fill="white"/>'
    for index, plot in enumerate(plots):
        yield f'<g transform="translate({index % 2 * PLOT_WIDTH} {index // 2 * PLOT_HEIGHT})">'
        yield from plot.elements
        yield "</g>"
    yield "</svg>\n"


def write_report(client: ApiClient, figure_path: Path) -> None:
    """Prints the results table and writes the SVG figure to `figure_path`."""
    reproductions = [reproduce_problem(client, problem) for problem in PROBLEMS]
    print(f"| Problem | Measure | Paper, one run | Median of {SEED_COUNT} seeds | Quartiles | Best |")
    print("|---|---|--:|--:|--:|--:|")
    for reproduction in reproductions:
        print(build_table_row(client, reproduction))
    two_state, matrix_game, grid_world, queue = reproductions
    plots = [
        plot_estimates("1(b)", two_state),
        plot_policy("1(c)", two_state, trace_policy(client, two_state)),
        plot_estimates("2(c)", matrix_game),
        plot_policy("2(d)", matrix_game, trace_policy(client, matrix_game)),
        plot_estimates("3(b)", grid_world),
        plot_estimates("4(b)", queue),
    ]
    figure_path.write_text("\n".join(render_svg(plots)), encoding="utf-8")
    print(f"\nWrote the figure to {figure_path}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://localhost:8080", help="service URL (%(default)s)")
    parser.add_argument("--figure", type=Path, default="reproduction-1998.svg", help="output path (%(default)s)")
    args = parser.parse_args()
    try:
        write_report(ApiClient(args.url.rstrip("/")), args.figure)
    except urllib.error.HTTPError as error:
        sys.exit(f"{error.url} returned status {error.code}: {error.read().decode()}")
    except urllib.error.URLError as error:
        sys.exit(f"Cannot connect to {args.url} ({error.reason}). Start Goldfish or set --url.")


if __name__ == "__main__":
    main()
