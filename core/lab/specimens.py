"""Telling specimens and stages apart in a table of readings against cycles."""

from itertools import pairwise

import numpy as np
import pandas as pd

from core.arrays import Array
from core.quantities import (
    CONFINING,
    CYCLES,
    DEVIATOR,
    FREQUENCY,
    GRAVEL_SAND,
    MATERIAL,
    MOISTURE,
    QUANTITIES,
    SPECIMEN,
    SSR,
    STAGE,
    quantity,
)

LOADING = (CONFINING, DEVIATOR, SSR, FREQUENCY)
CONDITIONS = (*LOADING, GRAVEL_SAND, MOISTURE, "void_ratio")
_SHORTEST = 3
"""The fewest readings that make a stage."""


def separate(
    frame: pd.DataFrame, reading: str, name: str, place: str, breaks: list[int]
) -> tuple[pd.DataFrame, list[str]]:
    """The rows sorted by specimen, stage and cycle, with cycles counted from the start of each stage.

    `name` is for a specimen that nothing else names; `breaks` are rows at which the header stands again.
    """
    cycles, strain = frame[CYCLES].to_numpy(), frame[reading].to_numpy()
    owners = _codes(frame, [SPECIMEN, MATERIAL])
    stages = _codes(frame, [STAGE])
    levels = pd.DataFrame({c: _level(frame[c].to_numpy()) for c in CONDITIONS if c in frame}, index=frame.index)
    states = _codes(levels.assign(stage=stages), [*levels.columns, "stage"])
    if SPECIMEN not in frame:
        states = _with_own_columns(frame, owners, states)
    specimens: list[tuple[list[Array], bool]] = []
    for rows in pd.Series(owners).groupby(owners).indices.values():
        parts = _parts(rows, cycles, states)
        chains = _chains(parts, cycles, strain, stages, SPECIMEN in frame, STAGE in frame)
        if breaks and STAGE not in frame and SPECIMEN not in frame and len(chains) == 1:
            blocks = np.searchsorted(breaks, frame.index[[part[0] for part in parts]])
            chains = [[part] for part in parts] if len(set(blocks)) == len(parts) else chains
        specimens += [(chain, len(chains) > 1) for chain in chains]
    order = np.concatenate([part for chain, _ in specimens for part in chain])
    varying = [c for c in levels if levels[c].nunique() > 1]
    names = unique_names(
        [_name(frame.iloc[chain[0][0]], name, varying if shared else []) for chain, shared in specimens]
    )
    result = frame.iloc[order].assign(**{SPECIMEN: np.repeat(names, [sum(map(len, chain)) for chain, _ in specimens])})
    notes = []
    if split := sum(shared for _, shared in specimens):
        hint = "" if SPECIMEN in frame else " If they are stages of one specimen, give it a name or a stage column."
        notes.append(f"{place}: told {split} specimens apart by their conditions and their cycle counters.{hint}")
    if any(len(chain) > 1 for chain, _ in specimens):
        result, more = _staged(result, [chain for chain, _ in specimens], reading, cycles, strain)
        more += ["if they are separate specimens, add a column that names them."] * (
            SPECIMEN not in frame and STAGE not in frame
        )
        notes += [f"{place}: {note}" for note in more]
    return result, notes


def unique_names(names: list[str]) -> list[str]:
    """'A', 'A' become 'A', 'A (2)'."""
    taken: dict[str, None] = {}
    counts: dict[str, int] = {}
    for base in names:
        name = base
        while name in taken:
            counts[base] = counts.get(base, 1) + 1
            name = f"{base} ({counts[base]})"
        taken[name] = None
    return list(taken)


def _codes(frame: pd.DataFrame, names: list[str]) -> Array:
    present = [name for name in names if name in frame]
    return (
        frame.groupby(present, sort=False, dropna=False).ngroup().to_numpy() if present else np.zeros(len(frame), int)
    )


def _level(values: Array) -> Array:
    """A code for each value of a condition. Where it was logged with scatter, values within 4 % share one."""
    values = pd.Series(values).ffill().bfill().fillna(0).to_numpy()
    steps = np.abs(np.diff(values)) / np.maximum(np.abs(values[1:]), 1e-300)
    moves = steps[steps > 0]
    if len(moves) <= len(steps) / 10 or np.median(moves) > 0.03:
        return pd.factorize(values)[0]
    smooth = pd.Series(values).rolling(5, center=True, min_periods=1).median().to_numpy()
    distinct = np.unique(smooth)
    edges = distinct[1:][np.diff(distinct) > 0.04 * np.abs(distinct[1:])]
    return np.searchsorted(edges, smooth, side="right")


def _with_own_columns(frame: pd.DataFrame, owners: Array, states: Array) -> Array:
    """Where the known conditions leave a cycle repeated, the user's own columns may tell the specimens apart."""
    keys = pd.DataFrame({"owner": owners, "state": states, "cycle": frame[CYCLES].to_numpy()})
    repeats = keys.duplicated().sum()
    for name in (name for name in frame if name not in QUANTITIES):
        if not repeats:
            break
        trial = keys.assign(state=_codes(keys.assign(own=frame[name].to_numpy()), ["state", "own"]))
        fewer = trial.duplicated().sum()
        if fewer < repeats and _SHORTEST * trial["state"].nunique() <= len(frame):
            keys, repeats = trial, fewer
    return keys["state"].to_numpy()


def _parts(rows: Array, cycles: Array, states: Array) -> list[Array]:
    """Rows under one set of conditions and one run of the counter, each sorted by cycle."""
    by_cycle = rows[np.argsort(cycles[rows], kind="stable")]
    changes = np.flatnonzero(np.diff(states[by_cycle])) + 1
    if (np.diff(cycles[by_cycle]) > 0).all() and _SHORTEST * len(changes) < len(rows):
        return np.split(by_cycle, changes)  # one counter runs through them all
    parts: list[Array] = []
    for members in pd.Series(rows).groupby(states[rows], sort=False).indices.values():
        part = rows[members]
        restarts = np.flatnonzero(cycles[part[1:]] <= cycles[part[:-1]] / 2) + 1
        falls = (np.diff(cycles[part]) < 0).sum()
        runs = np.split(part, restarts)
        in_order = falls == len(restarts) and min(map(len, runs)) >= _SHORTEST
        repeated = len(np.unique(cycles[part])) < len(part)
        parts += runs if in_order and repeated else [part]
    parts.sort(key=lambda part: part.min())
    return [part[np.argsort(cycles[part], kind="stable")] for part in parts]


def _chains(
    parts: list[Array], cycles: Array, strain: Array, stages: Array, named: bool, staged: bool
) -> list[list[Array]]:
    """The parts of each specimen, in the order in which they were run."""
    if all(cycles[after[0]] > cycles[before[-1]] for before, after in pairwise(parts)):
        return [parts]
    rising = sorted(parts, key=lambda part: float(np.median(strain[part])))
    shuffled = any(before.max() > after.min() for before, after in pairwise(parts))
    ordered = rising if shuffled or all((np.diff(part) < 0).all() for part in parts) else parts
    if staged:
        chains: list[list[Array]] = [[]]
        for part in ordered:
            if any(stages[part[0]] == stages[earlier[0]] for earlier in chains[-1]):
                chains.append([])
            chains[-1].append(part)
        return chains

    def carries_on(before: Array, after: Array) -> bool:
        end, jump = strain[before[-1]], strain[after[0]] - strain[before[-1]]
        if named:
            return bool(jump > -0.3 * end)
        return bool(-0.02 * end <= jump <= max(0.05 * end, 0.15 * np.ptp(strain[after])) and cycles[after[0]] <= 100)

    return [ordered] if all(carries_on(*pair) for pair in pairwise(ordered)) else [[part] for part in parts]


def _name(row: pd.Series, fallback: str, varying: list[str]) -> str:
    state = [f"{quantity(name).short}={row[name]:.4g}" for name in varying if pd.notna(row[name])]
    given = row.get(SPECIMEN) or row.get(MATERIAL) or ("" if state else fallback)
    return " ".join(filter(None, [given, *state]))


def _staged(
    result: pd.DataFrame, chains: list[list[Array]], reading: str, cycles: Array, strain: Array
) -> tuple[pd.DataFrame, list[str]]:
    numbers, earlier, carried, sizes = list[int](), list[float](), list[float](), list[int]()
    for chain in chains:
        pairs = list(pairwise(chain))
        rezeroed = any(strain[after[0]] < 0.5 * strain[before[-1]] for before, after in pairs) and all(
            strain[after[0]] < 0.8 * strain[after[-1]] for _, after in pairs
        )
        numbers += range(1, len(chain) + 1)
        earlier += [0, *(cycles[before[-1]] * (cycles[after[0]] > cycles[before[-1]]) for before, after in pairs)]
        carried += [0, *np.cumsum([strain[before[-1]] * rezeroed for before, _ in pairs])]
        sizes += map(len, chain)
    changed = {CYCLES: result[CYCLES] - np.repeat(earlier, sizes), reading: result[reading] + np.repeat(carried, sizes)}
    if STAGE not in result or result.groupby([SPECIMEN, STAGE]).ngroups < len(sizes):
        changed[STAGE] = np.repeat(np.array(numbers).astype(str), sizes)
    notes = [f"found {len(sizes)} stages in all. Cycles count from the start of each stage."]
    notes += ["strain was set to zero at each stage, so the earlier stages' strain is added."] * any(carried)
    return result.assign(**changed), notes
