"""The Gymnasium environments."""

import copy
import pickle

import carom
import gymnasium
import numpy as np
import pytest
from carom.envs import observation_of, shot_of
from gymnasium.utils.env_checker import check_env

IDS = ["Carom/FourBall-v0", "Carom/ThreeCushion-v0"]


def rollout(envs, seed, steps=20):
    actions = np.random.default_rng(0).uniform(-1, 1, (steps, envs.num_envs, 4))
    return [envs.reset(seed=seed)[0].tolist(), *([it.tolist() for it in envs.step(action)[:4]] for action in actions)]


@pytest.mark.parametrize("name", IDS)
@pytest.mark.parametrize("rules", [{}, {"cue_error": True, "table": "match", "cloth": "match"}])
def test_gymnasiums_checker_has_no_complaint(name, rules):
    check_env(gymnasium.make(name, **rules).unwrapped)


@pytest.mark.parametrize("name", IDS)
def test_the_vector_form_repeats_from_a_seed_on_any_threads(name):
    first, again, other = (
        rollout(gymnasium.make_vec(name, 600, cue_error=True, threads=threads), seed, 4)
        for threads, seed in [(1, 5), (2, 5), (1, 6)]
    )
    assert first == again != other


@pytest.mark.parametrize("longest", [1, 50])
def test_the_vector_form_steps_and_resets_as_gymnasiums_own(longest):
    def make(mode):
        return gymnasium.make_vec(IDS[0], 1, mode, cue_error=True, max_episode_steps=longest)

    ours = rollout(make("vector_entry_point"), 1, 1000)
    assert ours == rollout(make("sync"), 1, 1000)
    assert any(reward == [1] for _, reward, _, _ in ours[1:])


@pytest.mark.parametrize("name", IDS)
def test_a_step_is_the_shot_that_simulate_plays(name):
    env, rewards = gymnasium.make(name), []
    observation, info = env.reset(seed=2)
    for action in np.random.default_rng(0).normal(0, 1, (200, 4)):
        assert np.array_equal(observation, observation_of(info["position"]))
        shot = dict(zip(("aim_deg", "power_pct", "side", "top"), shot_of(action), strict=True))
        expected = carom.simulate({**info["position"], "shot": shot})
        observation, reward, terminated, _, info = env.step(action)
        assert (info["position"]["balls"], reward) == (expected["rest_mm"], expected["scored"])
        assert terminated != expected["scored"] and observation in env.observation_space
        rewards.append(reward)
    assert set(rewards) == {0, 1}


def test_a_copy_goes_on_as_the_original_does():
    env = gymnasium.make(IDS[1], cue_error=True)
    env.reset(seed=1)
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert [twin.step([0.1] * 4)[4] for twin in twins] == [env.step([0.1] * 4)[4]] * 2


def test_a_policy_sees_its_own_ball_first():
    white, yellow, red = [635, 635], [1270, 317.5], [1905, 635]
    position = {"game": "three-cushion", "balls": {"white": white, "yellow": yellow, "red1": red}, "cue_ball": "yellow"}
    assert observation_of(position).tolist() == [0, -0.5, -0.5, 0, 0.5, 0]
    assert shot_of([-0.5, 1, 0, -3]).tolist() == [270, 100, 0, -1]


def test_an_inning_can_start_from_given_balls():
    balls = {"white": [635, 635], "yellow": [300, 900], "red1": [1270, 650]}
    assert gymnasium.make(IDS[1]).reset(options={"balls": balls})[1]["position"]["balls"] == balls
    with pytest.raises(ValueError, match="a place for each"):
        gymnasium.make(IDS[0]).reset(options={"balls": balls})


def test_a_bad_action_is_named_and_changes_nothing():
    envs = gymnasium.make_vec(IDS[0], 3)
    envs.reset(seed=1)
    with pytest.raises(ValueError, match="row 2: the action must be finite"):
        envs.step([[0] * 4, [0] * 4, [0, np.nan, 0, 0]])
    with pytest.raises(ValueError, match=r"shape \(3, 4\)"):
        envs.step(np.zeros((2, 4)))
    after = envs.step(np.zeros((3, 4)))[0]
    envs.reset(seed=1)
    assert np.array_equal(after, envs.step(np.zeros((3, 4)))[0])
    with pytest.raises(ValueError, match="unknown field `clot`"):
        gymnasium.make(IDS[0], clot="match")


def test_a_render_mode_is_refused_as_trainers_expect():
    with pytest.raises(TypeError, match="no render mode"):
        carom.envs.CaromEnv(render_mode="rgb_array")


def test_a_position_of_a_record_can_be_observed_with_its_shot():
    position = {"game": "three-cushion", "balls": {"white": [99, 99], "yellow": [999, 99], "red1": [99, 999]}}
    assert (observation_of({**position, "shot": {"aim_deg": 1}}) == observation_of(position)).all()
