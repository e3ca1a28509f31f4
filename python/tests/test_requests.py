"""One request at a time, held against the `carom` command."""

import ast
import inspect
import pickle
from pathlib import Path

import carom
import numpy as np
import pytest
from programs import answers, command

BALLS = {"white": [635, 635], "yellow": [300, 900.5], "red1": [1270, 650]}
REQUESTS = [
    {"shot": {"aim_deg": 5.481, "top": 0.5}},
    {"game": "three-cushion", "balls": BALLS, "cue_ball": "yellow", "shot": {"aim_deg": -14, "power_pct": 90}},
    {
        "cloth": "match",
        "masse": True,
        "cue_error": True,
        "seed": 2**64 - 1,
        "shot": {"aim_deg": 0, "elevation_deg": 60},
    },
]


@pytest.mark.parametrize("name", ["simulate", "solve", "hint"])
def test_the_answers_are_the_commands(name):
    requests = REQUESTS if name == "simulate" else [{"game": "three-cushion", "balls": BALLS}]
    assert [getattr(carom, name)(request) for request in requests] == answers(name, lines=requests)


def test_numpy_values_are_taken():
    balls = {name: np.array(at, np.float32) for name, at in BALLS.items()}
    request = {"balls": balls, "target": np.int64(40), "opening": np.False_, "shot": {"aim_deg": np.longdouble(2)}}
    assert carom.simulate(request) == carom.simulate({"balls": BALLS, "target": 40, "shot": {"aim_deg": 2}})


def circular():
    request = {}
    request["balls"] = request
    return request


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({}, "missing field `shot`"),
        (None, "JSON object"),
        ({"shot": {"aim_deg": float("nan")}}, "shot.aim_deg is nan"),
        ({"balls": {"white": np.array([1, np.inf])}}, r"balls.white\[1\] is inf"),
        ({"shot": {"aim_deg": 1j}}, "shot.aim_deg cannot be a complex"),
        ({"shot": {"aim_deg": "5"}}, 'at .*"aim_deg":"5"'),
        ({"shot": {"aim_deg": 10**400}}, "out of range"),
        ({"shot": {"aim_deg": 0, "power_pct": 101}}, "the power is out of range"),
        ({"gaem": "\ud800"}, "unknown field `gaem`"),
        ({"balls": {"white": [100, 100], "red1": [110, 100]}}, "white and red1 overlap"),
        ({"stage": "x" * 70_000}, "at most 65536 bytes"),
        (circular(), "nested too deeply"),
    ],
)
def test_a_bad_request_names_its_fault(request_, words):
    with pytest.raises(ValueError, match=words):
        carom.simulate(request_)


@pytest.mark.parametrize("request_", REQUESTS)
def test_paths_pass_through_every_contact_and_end_at_rest(request_):
    shot = carom.simulate(request_)
    paths = shot.paths()
    assert paths.at_mm[-1].tolist() == [shot["rest_mm"][ball] for ball in paths.balls]
    assert paths.spin_radps.shape == (len(paths.t_s), len(paths.balls), 3)
    assert not paths.v_mps[-1].any()
    for contact in shot["contacts"]:
        moment, ball = paths.t_s.tolist().index(contact["t_s"]), paths.balls.index(contact["ball"])
        assert paths.at_mm[moment, ball] == pytest.approx(contact["at_mm"])
        assert paths.v_mps[moment, ball] == pytest.approx(contact["v_out"])
    lengths_mm = np.linalg.norm(np.diff(paths.at_mm, axis=0), axis=2).sum(axis=0)
    assert lengths_mm == pytest.approx([shot["travel_mm"][ball] for ball in paths.balls], abs=1)


def test_paths_at_given_times():
    shot = carom.simulate(REQUESTS[0])
    assert shot.paths([-1, np.inf]).at_mm[:, 0].tolist() == [[635, 475], shot["rest_mm"]["white"]]
    assert shot.paths([]).at_mm.shape == (0, 4, 2)
    with pytest.raises(ValueError, match="row 1: t_s is NaN"):
        shot.paths([0, np.nan])


def test_a_shot_draws_itself_as_the_command_does_even_in_another_process():
    shot = pickle.loads(pickle.dumps(carom.simulate(REQUESTS[1])))
    assert shot._repr_svg_() + "\n" == command("draw", lines=[REQUESTS[1]])


def test_the_stub_has_the_native_modules_names_and_parameters():
    def check(statements, owner):
        named = {node.name: node for node in statements if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        assert set(named) - {"__init__"} == {name for name in vars(owner) if name[0] != "_" and not name.isupper()}
        for name, node in named.items():
            if isinstance(node, ast.ClassDef):
                check(node.body, getattr(owner, name))
            elif not node.decorator_list:
                actual = inspect.signature(owner if name == "__init__" else getattr(owner, name)).parameters
                assert [it.arg for it in node.args.args if it.arg != "self"] == [it for it in actual if it != "self"]

    check(ast.parse(Path(carom.__file__).with_name("_carom.pyi").read_text()).body, carom._carom)
