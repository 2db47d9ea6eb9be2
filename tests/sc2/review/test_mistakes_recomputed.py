"""What each mistake says of a real game, worked out again from the replay's events and reports.

The checks read the sentences that a player reads, and use none of the coach's code. What rests on
the simulator, such as a cost, can only be bounded.
"""

import re
from collections import Counter
from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest

from longgame import sc2
from longgame.sc2.features.unit_counts import count_units
from longgame.sc2.gamedata.balance import balance
from longgame.sc2.gamedata.catalog import ITEM_NAMES, ITEMS, item_label
from longgame.sc2.replay.timeline import Action
from longgame.sc2.review.coaching import coach_player
from longgame.sc2.review.facts.forces import count_forces, moment_loops
from longgame.sc2.review.facts.losses import item_worths

WORKERS = {"Terran": "SCV", "Protoss": "Probe", "Zerg": "Drone"}
BASES = {"Terran": "CommandCenter", "Protoss": "Nexus", "Zerg": "Hatchery"}
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
REPORT = 160 / 22.4


class Facts:
    """One player's game, in plain lists. Times are seconds."""

    def __init__(self, timeline, side):
        self.timeline, self.side = timeline, side
        self.player, economy = timeline.game.players[side], timeline.economy[side]
        self.economy, self.times = economy, (economy.loops / 22.4).round(3)
        events = timeline.unit_events
        events = events[
            (events["owner"] == side) & (events["item"] >= 0) & ~events["hallucination"]
        ]
        fields = events[events["action"] != Action.FOUGHT][["loop", "action", "item", "index"]]
        self.events = [
            SimpleNamespace(time=loop / 22.4, action=action, name=ITEM_NAMES[item], unit=unit)
            for loop, action, item, unit in fields.tolist()
        ]

    def reported(self, figure, seconds):
        return self.economy[figure][self.times <= max(seconds, self.times[0])][-1]

    def reports(self, figure, start, end):
        return self.economy[figure][(self.times >= start) & (self.times <= end)]

    def builds(self, name):
        return [build for build in self.player.build_order if build.name == name]

    def times_of(self, name, *actions):
        return [it.time for it in self.events if it.name == name and it.action in actions]

    def standing(self, names, seconds):
        """How many units of these types were finished and alive."""
        last = {it.unit: it for it in self.events if it.time <= seconds}
        alive = (it for it in last.values() if Action.STARTED != it.action < Action.KILLED)
        return sum(it.name in names for it in alive)

    def bases(self, seconds):
        return self.standing({item.name for item in ITEMS if item.role == "base"}, seconds)


def read(pattern, text):
    """The pattern's groups as numbers. TIME stands for a clock's time, and N for a count."""
    pattern = pattern.replace("TIME", r"(\d+:\d\d)").replace(r"\N", r"(\d[\d,]*)")
    groups = re.search(pattern, text).groups()
    return [
        sum(int(part) * 60**place for place, part in enumerate(reversed(group.split(":"))))
        for group in ((group or "0").replace(",", "") for group in groups)
    ]


def check_worker_gap(facts, mistake, start, end):
    started, fewer, by = read(r"^(?:No|Only \N) .* \N fewer by TIME", mistake.summary)
    race = facts.player.race
    workers = facts.builds(WORKERS[race])
    assert started == sum(start < build.started_seconds < end - 1 for build in workers)
    for second in (start, (start + end) // 2, end - 1):
        if race == "Zerg":
            assert facts.standing({"Larva"}, second) > 0
        else:
            busy = sum(it.started_seconds <= second < it.seconds for it in workers)
            assert busy < facts.bases(second)
        assert facts.reported("supply_used", second) < facts.reported("supply_made", second)
    (goal,) = read(r"until you have \N", mistake.target)
    assert facts.reported("workers", start) - 3 < goal <= 66
    assert 0 < fewer <= 66 - facts.reported("workers", by) + 3


def check_supply_block(facts, mistake, start, end):
    (limit,) = read(r"blocked at \N", mistake.summary)
    made, used = facts.economy["supply_made"], facts.economy["supply_used"]
    runs = [
        (supply, [time for time, _ in run])
        for supply, run in groupby(
            zip(facts.times, made * (made - used <= 1), strict=True), lambda report: report[1]
        )
        if supply
    ]
    ((supply, times),) = (run for run in runs if start <= run[1][0] <= start + REPORT)
    assert supply == limit
    assert end == pytest.approx(min(times[-1] + REPORT / 2, facts.until), abs=1.1)
    if "in all" in mistake.summary:
        (seconds,) = read(r"for \N seconds in all", mistake.summary)
        lengths = sorted(REPORT * len(times) + 1 for _, times in runs if times[0] < facts.until)
        count = mistake.figures["other_blocks"] + 1
        assert count <= len(lengths)
        assert end - start + 12 * (count - 1) <= seconds <= sum(lengths[-count:])


def check_late_base(facts, mistake, start, end):
    workers, minerals, due = read(r"\N workers and \N minerals .* at TIME", mistake.summary)
    assert (workers, minerals) == tuple(facts.reported(it, due) for it in ("workers", "minerals"))
    name = BASES[facts.player.race]
    assert minerals >= balance(facts.timeline.game.balance_patch).recipes[name].minerals
    begun = facts.times_of(name, Action.STARTED)
    assert name == "Hatchery" or not any(due < time < end - 1 for time in begun)
    if "started at" in mistake.summary:
        assert any(abs(time - end) < 1 for time in begun)
    # A second Hatchery or Command Center at one base is no further base.
    bases = ORDINALS.index(re.search(r"(\w+) base", mistake.summary)[1])
    assert bases == facts.bases(due) if name == "Nexus" else bases <= facts.bases(due)


def check_unspent_money(facts, mistake, start, end):
    (minerals,) = read(r", to \N\.", mistake.summary)
    assert minerals == facts.reported("minerals", end)
    assert facts.reports("minerals", start, end).min() > 400
    assert facts.reports("minerals", start, end).max() == minerals
    assert mistake.cost <= minerals - 400 + 5
    if "Waiting larvae" in mistake.summary:
        assert any(facts.standing({"Larva"}, second) for second in range(start, end + 1, 3))


def check_late_upgrade(facts, mistake, start, end):
    label = mistake.summary.partition(" started at")[0]
    (build,) = (it for it in facts.player.build_order if item_label(it.name) == label)
    recipe = balance(facts.timeline.game.balance_patch).recipes[build.name]
    assert int(build.started_seconds) == end
    assert facts.standing(recipe.producers, start) > 0
    assert facts.reports("minerals", start, end - 8).min() >= recipe.minerals
    assert facts.reports("gas", start, end - 8).min() >= recipe.gas
    assert mistake.cost == pytest.approx(recipe.minerals + recipe.gas, abs=5)


def check_gas_workers(facts, mistake, start, end):
    if "piled up" in mistake.summary:
        banks = read(r"to \N beside \N minerals", mistake.summary)
        assert banks == [facts.reported("gas", end), facts.reported("minerals", end)]
        assert facts.reports("gas", start - REPORT, end).max() == banks[0]
    else:
        assert facts.reports("gas", start, end).max() < 100
        assert facts.reports("minerals", start, end).min() >= 400


def check_worker_spread(facts, mistake, start, end):
    income, possible = read(r"mined \N minerals .* can mine \N", mistake.summary)
    rates = facts.reports("minerals_per_minute", start + REPORT, end + REPORT)
    assert income == pytest.approx(rates.mean(), rel=0.1)
    assert mistake.cost == pytest.approx((possible - income) * (end + 1 - start) / 60, rel=0.1)


def check_missed_mules(facts, mistake, start, end):
    mules, possible = read(r"^(?:No|Only \N) .* energy for \N", mistake.summary)
    assert mules == sum(time < end + 0.05 for time in facts.times_of("MULE", Action.BORN))
    orbitals = [it.seconds for it in facts.builds("OrbitalCommand") if it.seconds <= end]
    assert start == pytest.approx(orbitals[0], abs=1)
    # Each begins with 50 energy, and regains as much in 63.5 seconds. Some go into Supply Depots.
    assert mules < possible <= sum(1 + (end + 1 - time) / 63.4 for time in orbitals)


def check_missed_injects(facts, mistake, start, end):
    (injects,) = read(r"^(?:No|Only \N) inject", mistake.summary)
    births = [time for time in facts.times_of("Larva", Action.BORN) if start < time <= end + 1]
    bunches = np.split(births, np.flatnonzero(np.diff(births) > 0.75) + 1)
    # The larvae of two Hatcheries may appear together by chance.
    assert 0 <= sum(len(bunch) // 3 for bunch in bunches) - injects <= 2 + injects / 4
    if "at the end" in mistake.summary:
        (queens,) = read(r"with (?:no|\N) Queen", mistake.summary)
        assert queens == facts.standing({"Queen"}, end) < facts.bases(end)


def check_bad_fight(facts, mistake, start, end):
    pattern = r"worth \N in all against \N\. That lost \N and killed \N"
    own, other, lost, killed = read(pattern, mistake.summary)
    worths, totals = item_worths(facts.timeline), Counter()
    for death in facts.timeline.deaths:
        is_within = start * 22.4 < death["loop"] <= mistake.end_seconds * 22.4 + 2
        if is_within and min(death["item"], death["owner"]) >= 0 and not death["hallucination"]:
            item = ITEMS[death["item"]]
            if death["owner"] != facts.side:
                totals["killed"] += worths[death["item"]]
            elif item.is_fighter and death["finished"]:
                totals["lost"] += worths[death["item"]]
    assert (lost, killed) == pytest.approx((totals["lost"], totals["killed"]), abs=100)
    assert mistake.cost == pytest.approx(lost - killed, abs=5)
    for side, worth in ((facts.side, own), (1 - facts.side, other)):
        army = Facts(facts.timeline, side)
        fighters = (number for number, item in enumerate(ITEMS) if item.is_fighter)
        standing = sum(worths[it] * army.standing({ITEM_NAMES[it]}, start) for it in fighters)
        assert worth == pytest.approx(standing, rel=0.1)


def check(facts, mistake):
    start, end = int(mistake.seconds), int(mistake.end_seconds)
    shown = re.findall(r"\d+:\d\d", mistake.summary)
    assert {f"{time // 60}:{time % 60:02}" for time in (start, end)} <= set(shown)
    assert 0 <= start < end
    globals()[f"check_{mistake.kind}"](facts, mistake, start, end)


def test_every_mistake_in_a_third_of_the_test_games_is_as_the_replay_has_it(real_data):
    kinds, wrong = Counter(), []
    for number, path in enumerate(sorted((real_data / "corpus" / "test").iterdir())[::3]):
        timeline = sc2.read_replay(path)
        forces = count_forces(timeline, count_units(timeline, moment_loops(timeline)), None)
        # The model would only say when to stop judging, and takes most of the time.
        decided = (None, max(timeline.end_loop // 22.4 - 60, 100))[number % 2]
        for side in range(2):
            coaching = coach_player(timeline, forces, side, decided)
            for mistake in coaching.mistakes:
                facts = Facts(timeline, side)
                (facts.until,) = read("ounted until TIME", coaching.note)
                kinds[mistake.kind] += 1
                try:
                    check(facts, mistake)
                except AssertionError as error:
                    wrong.append(f"{path.name} {side}: {mistake.summary} {error}")
    assert wrong == []
    assert len(kinds) == 10
    assert kinds.total() > 300
