"""Mining that was lost to missed MULEs, or to workers in the wrong place."""

import numpy as np

from longgame.sc2.coach.mistakes.finding import Finding
from longgame.sc2.coach.mistakes.mending import Mender
from longgame.sc2.coach.record import MacroRecord
from longgame.sc2.coach.series import Series, count_by, stretches
from longgame.sc2.replay.timeline import LOOPS_PER_SECOND
from longgame.sc2.simulator.engine import energy
from longgame.sc2.simulator.engine.fitted import Fitted
from longgame.sc2.simulator.engine.mining import WORKERS_PER_GEYSER
from longgame.sc2.simulator.engine.rules import SUPPLY_DROP

# A replay does not show scans. Professionals use one early, and then up to this share.
_EARLY_SCANS, _SCANS_FROM, _SCAN_SHARE = 1, 300, 0.6
_FEWEST_MULES = 2  # one more scan would explain a single missed MULE
_ATTACK_WITHIN = 90  # seconds after workers went missing from the mining
_SHORTEST_STRETCH = 45  # seconds, for workers in the wrong place
_SPARE_GAS, _SHORT_OF_GAS, _SPARE_MINERALS = 400, 100, 400
_SAVING_SECONDS = 120  # gas that is spent this soon was being saved
# The simulator's income is this close to that of well-spread workers.
_INCOME_TOLERANCE = 0.15
_SMOOTHING_SECONDS = 21
_OLD_STARTING_WORKERS = 6


def _mines_as_simulated(record: MacroRecord) -> bool:
    """Before Legacy of the Void, bases held other amounts than those of the simulator."""
    return record.balance.start.workers != _OLD_STARTING_WORKERS


def _on_gas(mender: Mender) -> Series:
    return np.asarray(mender.as_played["gas_workers"])


def find_missed_mules(mender: Mender) -> Finding | None:
    record, clock = mender.record, mender.record.clock
    orbitals = record.owned("OrbitalCommand")
    if not orbitals.any():
        return None
    built = count_by((item.ends_at for item in record.starts_of("OrbitalCommand")), clock)
    spells = built + np.cumsum(orbitals) / energy.SECONDS_PER_SPELL
    spells -= count_by((item.seconds for item in record.starts_of(SUPPLY_DROP)), clock)
    later_spells = np.maximum(spells - spells[min(_SCANS_FROM, record.until)], 0)
    scans = _EARLY_SCANS + _SCAN_SHARE * later_spells
    called = count_by(record.given.mules or (), clock)
    due = np.maximum(called, np.maximum.accumulate(np.floor(spells - scans)))
    if due[-1] - called[-1] < _FEWEST_MULES:
        return None
    times = np.repeat(clock, np.diff(due, prepend=0).astype(int))
    cost = mender.call_mules(times.tolist()).minerals
    figures = {
        "mules": int(called[-1]),
        "possible": int(spells[-1]),
        "missed": int(due[-1] - called[-1]),
    }
    return Finding("missed_mules", int(orbitals.astype(bool).argmax()), record.until, cost, figures)


def _too_much_gas(mender: Mender) -> Finding | None:
    """Gas that piled up and stayed unspent, while minerals were short."""
    record, on_gas = mender.record, _on_gas(mender)
    gas, minerals = record.reported("gas"), record.reported("minerals")
    is_piling = (gas >= _SPARE_GAS) & (gas > 2 * minerals) & (on_gas > 0)
    runs = stretches(is_piling, _SHORTEST_STRETCH)
    if not runs:
        return None
    start, end = max(runs, key=lambda run: gas[run[1] - 1])
    peak = start + int(gas[start:end].argmax())
    later = _gas_after(record, min(end, record.until))
    surplus = min(gas[end - 1], later.min(initial=np.inf)) - _SHORT_OF_GAS
    if surplus < _SPARE_GAS - _SHORT_OF_GAS or peak == start:
        return None
    # One geyser's workers move to minerals, for as long as it takes to mine that much less.
    moved = np.zeros(len(on_gas))
    moved[start:] = np.minimum(on_gas[start:], WORKERS_PER_GEYSER)
    moved[np.cumsum(moved) * Fitted().gas_worker / 60 > surplus] = 0
    cost = mender.put_on_gas(on_gas - moved).minerals
    figures = {"gas": int(gas[peak]), "minerals": int(minerals[peak]), "too_many": 1}
    return Finding("gas_workers", start, peak, cost, figures)


def _gas_after(record: MacroRecord, start: int) -> Series:
    times = record.economy.loops / LOOPS_PER_SECOND
    return np.asarray(record.economy["gas"][(times >= start) & (times <= start + _SAVING_SECONDS)])


def _too_little_gas(mender: Mender) -> Finding | None:
    """Geysers that lacked workers, while gas was short and minerals were not."""
    record, on_gas = mender.record, _on_gas(mender)
    gas, minerals = record.reported("gas"), record.reported("minerals")
    places = WORKERS_PER_GEYSER * record.geysers
    is_short = (gas < _SHORT_OF_GAS) & (minerals >= _SPARE_MINERALS) & (on_gas <= places - 2)
    # Workers that were taken off gas were taken off on purpose.
    is_short &= on_gas >= np.maximum.accumulate(on_gas) - 1
    is_short &= ~record.attacked & ~record.attacking[: record.until + 1]
    runs = stretches(is_short, _SHORTEST_STRETCH)
    if not runs:
        return None
    start, end = max(runs, key=lambda run: (places - on_gas)[slice(*run)].sum())
    filled = on_gas.copy()
    filled[start:end] = places[start:end]
    cost = mender.put_on_gas(filled).gas
    figures = {"gas": int(gas[end - 1]), "minerals": int(minerals[end - 1]), "too_many": 0}
    return Finding("gas_workers", start, end - 1, cost, figures)


def find_gas_workers(mender: Mender) -> Finding | None:
    if not _mines_as_simulated(mender.record):
        return None
    return _too_much_gas(mender) or _too_little_gas(mender)


def _were_workers_pulled(record: MacroRecord, start: int, end: int) -> bool:
    """Whether they left the minerals on purpose: to defend, to attack or to build a proxy."""
    fights = record.given.worker_fights
    fought = any(count > 1 and first <= end and last >= start for first, last, count in fights)
    return fought or bool(record.attacking[start : end + _ATTACK_WITHIN].any())


def find_worker_spread(mender: Mender) -> Finding | None:
    """Less income than the same workers bring in the simulator, where they are evenly spread."""
    record = mender.record
    if record.until < 2 * _SMOOTHING_SECONDS or not _mines_as_simulated(record):
        return None
    possible = np.diff(mender.as_played["minerals_mined"], prepend=0)
    # A report's rate is that of the seconds before it.
    times = record.economy.loops / LOOPS_PER_SECOND - _SMOOTHING_SECONDS / 3
    real = np.interp(record.clock, times, record.economy["minerals_per_minute"]) / 60
    window = np.ones(_SMOOTHING_SECONDS)
    shortfall = (1 - _INCOME_TOLERANCE) * possible - real
    is_short = np.convolve(shortfall, window, "same") > 0
    # The simulator takes every base for a mining one.
    is_short &= (record.bases == record.mining_bases) & ~record.attacked
    runs = [
        (start, end)
        for start, end in stretches(is_short, _SHORTEST_STRETCH)
        if not _were_workers_pulled(record, start, end)
    ]
    if not runs:
        return None
    start, end = max(runs, key=lambda run: shortfall[slice(*run)].sum())
    figures = {
        "income": round(60 * real[start:end].mean()),
        "possible": round(60 * possible[start:end].mean()),
        "bases": int(record.bases[end - 1]),
    }
    cost = (possible - real)[start:end].sum()
    return Finding("worker_spread", start, end - 1, float(cost), figures)
