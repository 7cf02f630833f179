"""Give every node a place: each community is a disc, and discs with many links between them lie close."""

from collections import defaultdict
from collections.abc import Mapping
from math import pi, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphify.graph.insights import LinksBetween
from graphify.graph.model import Community, Graph, homes_of
from graphify.graph.seating import Pairs, SeatingCache
from graphify.index.workers import Workers
from graphify.notes.paths import TAG_FOLDER

SPACING = 40.0  # between neighbouring nodes
_ASPECT = 1.5
_GRID = 110
_ROUNDS = 35
_MAX_SPRUNG = 1000  # the forces cost the square of a community's size
_GOLDEN_ANGLE = pi * (3 - sqrt(5))
# Between two points' (x, y, 1, x² + y²) this gives |p|² + |q|² - 2pq, their squared distance, and a little more.
_SQUARED_DISTANCE = np.array([[-2, 0, 0, 0], [0, -2, 0, 0], [0, 0, 1e-4, 1], [0, 0, 1, 0]], np.float32)

_Points = NDArray[np.float32]


class Disc(NamedTuple):
    """The area of one community."""

    x: float
    y: float
    radius: float


class Layout(NamedTuple):
    """Where each node and community is drawn."""

    places: dict[str, tuple[float, float]]
    discs: dict[int, Disc]  # by community
    between: dict[tuple[int, int], int]  # how many pairs of nodes join two communities; the lower id is first


def lay_out(graph: Graph, tag_of: Mapping[str, str], links_between: LinksBetween, seating: SeatingCache) -> Layout:
    """Return a place for every node and a disc for every community.

    `graph` has its tag links joined with their tags, and `tag_of` says which those were.
    """
    between = {pair: count for pair, count in links_between.items() if pair[0] < pair[1]}
    discs = _pack(graph.communities, between) if graph.communities else {}
    places: dict[str, tuple[float, float]] = {}
    homes = homes_of(graph.nodes)
    for community in graph.communities:
        x, y, radius = discs[community.id]
        has_code = not homes.keys().isdisjoint(community.members)
        points = _arrange_files(graph, community, homes) if has_code else _arrange(graph, community, seating)
        points = points.astype(float) * (radius - SPACING / 2) + (x, y)
        places.update(zip(community.members, map(tuple, points.round(1).tolist()), strict=True))
    for missing, tag in tag_of.items():  # beside its tag, for the exports that have both
        x, y = places[tag]
        side = -1 if TAG_FOLDER in missing else 1
        places[missing] = round(x + side * SPACING / 3, 1), round(y + SPACING / 3, 1)
    seating.save()
    return Layout(places, discs, between)


def seat_ahead(graph: Graph, seating: SeatingCache, workers: Workers) -> None:
    """Start the slowest part of `lay_out` on another core."""
    symbols = homes_of(graph.nodes).keys()
    sprung = [group for group in graph.communities if _is_sprung(group) and symbols.isdisjoint(group.members)]
    seating.work_ahead([(len(group.members), _pairs(graph, group)) for group in sprung], _choose_seats, workers)


def _pack(communities: list[Community], between: dict[tuple[int, int], int]) -> dict[int, Disc]:
    """Place the discs, largest first, each on the free spot nearest to the middle and to its neighbours."""
    spreads = {group.id: (0.4 if group.loose else 0.62) * sqrt(len(group.members)) for group in communities}
    radii = {number: SPACING * (spread + 0.5) for number, spread in spreads.items()}
    gap = max(SPACING * 0.8, 0.035 * sqrt(sum(radius**2 for radius in radii.values())))
    extent = 2 * sqrt(sum((radius + gap) ** 2 for radius in radii.values()))
    steps = np.linspace(-extent, extent, 2 * _GRID + 1, dtype=np.float32)
    outward = _distances(steps, steps * _ASPECT)
    room = np.full_like(outward, np.inf)
    neighbours: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for (first, other), count in between.items():
        neighbours[first][other] = neighbours[other][first] = count
    discs: dict[int, Disc] = {}
    for community in communities:
        radius = radii[community.id]
        cost = outward.copy()
        if placed := {discs[other]: count**2 for other, count in neighbours[community.id].items() if other in discs}:
            x, y, _ = np.average(list(placed), axis=0, weights=list(placed.values())).tolist()
            cost += 0.6 * _distances(steps - x, steps - y)
        cost[room < min(radius + gap, room.max())] = np.inf
        row, column = np.unravel_index(cost.argmin(), cost.shape)
        x, y = round(float(steps[column]), 1), round(float(steps[row]), 1)
        discs[community.id] = Disc(x, y, round(radius, 1))
        np.minimum(room, _distances(steps - x, steps - y) - radius, out=room)
    return discs


def _distances(xs: _Points, ys: _Points) -> _Points:
    """Return how far each point of a grid is from the origin, with a row for each of the `ys`."""
    distances: _Points = np.sqrt(np.add.outer(ys**2, xs**2))
    return distances


def _sunflower(count: int) -> _Points:
    """Return points spread evenly over the unit disc, from the middle outward."""
    numbers = np.arange(count)
    radii, angles = np.sqrt((numbers + 0.5 * (count > 1)) / count), numbers * _GOLDEN_ANGLE
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1).astype(np.float32)


def _arrange(graph: Graph, community: Community, seating: SeatingCache) -> _Points:
    """Seat the members on an even pattern, so that none overlap."""
    count = len(community.members)
    seats = _sunflower(count)
    return seats[seating.seats(count, _pairs(graph, community), _choose_seats)] if _is_sprung(community) else seats


def _is_sprung(community: Community) -> bool:
    return not community.loose and 3 < len(community.members) <= _MAX_SPRUNG


def _pairs(graph: Graph, community: Community) -> Pairs:
    numbers = {node: number for number, node in enumerate(community.members)}
    return [(numbers[node], numbers[other]) for node in numbers for other in graph.adjacency[node] if other in numbers]


def _choose_seats(count: int, pairs: Pairs) -> list[int]:
    """Pull linked nodes together by springs, then give each the nearest free seat."""
    seats = _sunflower(count)
    points = _spring(seats, *np.array(pairs, int).reshape(-1, 2).T)
    # Spread them to the pattern's density, keeping their directions from the middle.
    distances = np.hypot(*points.T) + 1e-6
    points *= (np.hypot(*seats.T)[distances.argsort(kind="stable").argsort()] / distances)[:, None]
    costs = (points[:, :1] - seats[:, 0]) ** 2 + (points[:, 1:] - seats[:, 1]) ** 2
    chosen = []
    for own_costs in costs:  # in order of PageRank, so the main notes get the places they ask for
        chosen.append(seat := int(own_costs.argmin()))
        costs[:, seat] = np.inf
    return chosen


def _arrange_files(graph: Graph, community: Community, homes: dict[str, str]) -> _Points:
    """Spring only the files. Each then takes a patch of seats, with itself in the middle and its symbols around."""
    patches = defaultdict(list)
    for number, node in enumerate(community.members):  # a file comes before its symbols
        patches[homes.get(node, node)].append(number)
    numbers = {node: number for number, node in enumerate(patches)}
    ends = ((node, homes.get(other, other)) for node in community.members for other in graph.adjacency[node])
    pairs = {(numbers[homes.get(node, node)], numbers[far]) for node, far in ends if far in numbers}
    middles = _sunflower(len(patches))
    groups = list(patches.values())
    if 3 < len(patches) <= _MAX_SPRUNG:
        middles = _spring(middles, *np.array(sorted(pairs), int).reshape(-1, 2).T)
    free = _sunflower(len(community.members))
    points = np.empty_like(free)
    for number in (-np.hypot(*middles.T)).argsort(kind="stable"):  # from the rim inward, so that no gaps are left
        way = middles[number] / (np.hypot(*middles[number]) + 1e-6)
        group = groups[number]
        start = free[(free @ way + 3 * np.hypot(*free.T)).argmax()]
        nearest = np.hypot(*(free - start).T).argsort(kind="stable")
        seats, free = free[nearest[: len(group)]], free[nearest[len(group) :]]
        points[group] = seats[np.hypot(*(seats - seats.mean(axis=0)).T).argsort(kind="stable")]
    return points


def _spring(start: _Points, ends: NDArray[np.int_], others: NDArray[np.int_]) -> _Points:
    count = len(start)
    degrees = np.bincount(ends, minlength=count)
    springs = np.zeros((count, count), np.float32)
    springs[ends, others] = 2 / np.sqrt(degrees[ends] * degrees[others])  # or a hub would pull all into one knot
    rows = np.ones((count, 4), np.float32, order="F")  # x, y, 1 and x² + y²
    points = rows[:, :2]
    points[:] = start
    for step in np.linspace(0.3, 0.02, _ROUNDS).tolist():
        rows[:, 3] = np.einsum("ij,ij->i", points, points)
        # How strongly each point is drawn to each other: by their spring, less a push that falls with distance.
        pull = rows @ (_SQUARED_DISTANCE @ rows.T)
        np.divide(-1 / count, pull, out=pull)
        pull += springs
        sums = pull @ rows  # of the pull times the others' x and y, and of the pull itself
        force = sums[:, :2] - (sums[:, 2:3] + 1) * points  # the 1 pulls towards the middle
        points += force * np.minimum(0.4, step / (np.hypot(*force.T) + 1e-9))[:, None]
    centred: _Points = points - points.mean(axis=0)
    return centred
