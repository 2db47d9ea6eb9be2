from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from longgame.core.errors import LonggameError
from longgame.pendragon import Level, aec_env, gym_env

SET_UPS = {
    "hard": {"level": "hard"},
    "article": {"level": "easy", "view": "article"},
    "merlin": {"level": Level(heroes=("Merlin", "Ishtar", "Nero")), "render_mode": "ansi"},
    "huge": {"level": Level(team_hp=1e6, wave=[{"hp": 1e12, "damage": [10**5, 10**6]}] * 20)},
}
SURE_WIN = Level(wave=[{"hp": 1, "damage": 1}])


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice, such as on agents' unequal spaces
@pytest.mark.parametrize("set_up", SET_UPS.values(), ids=SET_UPS)
def test_pettingzoos_own_tests(set_up):
    api_test(aec_env(**set_up), num_cycles=100)
    seed_test(partial(aec_env, **set_up), num_cycles=100)


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("set_up", SET_UPS.values(), ids=SET_UPS)
def test_gymnasiums_own_tests(set_up):
    check_env(gym_env(**set_up))


def test_agents_act_in_order_and_all_share_the_result():
    env = aec_env(SURE_WIN)
    env.reset(seed=0)
    log = []
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last()
        log.append((agent, reward, terminated, truncated))
        env.step(None if terminated else 0)
    names = ["hero_1", "hero_2", "hero_3", "picker"]
    assert log == [(n, 0, False, False) for n in names] + [(n, 1, True, False) for n in names]


def test_both_environments_play_the_same_battle():
    aec, gym = aec_env("easy"), gym_env("easy")
    aec.reset(seed=5)
    flat, _ = gym.reset(seed=5)
    terminated = False
    while not terminated:
        seen = aec.observe(aec.agent_selection)
        assert aec.agent_selection == aec.possible_agents[flat[:4].argmax()]
        np.testing.assert_array_equal(flat[4:][: len(seen["observation"])], seen["observation"])
        assert (
            np.flatnonzero(gym.action_masks()).tolist()
            == np.flatnonzero(seen["action_mask"]).tolist()
        )
        action = gym.action_space.sample()
        aec.step(action)
        flat, reward, terminated, _, _ = gym.step(action)
    assert aec.rewards["picker"] == reward != 0


@pytest.mark.parametrize("make", [aec_env, gym_env])
def test_misuse_is_told_clearly(make):
    env = make(SURE_WIN)
    with pytest.raises(LonggameError, match="call reset"):
        env.step(0)
    env.reset(seed=0)
    for action, message in [(7, "illegal action 7 for hero_1"), (None, "whole number")]:
        with pytest.raises(LonggameError, match=message):
            env.step(action)
    for _ in range(4):
        env.step(0)
    with pytest.raises(LonggameError, match="the battle is over"):
        env.step(0)
