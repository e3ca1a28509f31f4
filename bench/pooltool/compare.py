"""Times Carom's engine, its Python package and pooltool on the same four-ball shots, by CPU time on one thread."""

import argparse
import sys
import time
from typing import Any

import numpy as np
import pooltool as pt
from package import compare_with_rust, run_lab
from pooltool.objects.table.specs import BilliardTableSpecs
from pooltool.physics.engine import PhysicsEngine
from pooltool.physics.resolve.ball_cushion.han_2005.model import Han2005Linear
from pooltool.physics.resolve.ball_cushion.mathavan_2010.model import Mathavan2010Linear
from pooltool.physics.resolve.ball_cushion.stronge_compliant.model import StrongeCompliantLinear
from pooltool.physics.resolve.resolver import default_resolver

Json = dict[str, Any]

CUSHIONS = [Mathavan2010Linear(), Han2005Linear(), StrongeCompliantLinear(omega_ratio=1.8)]
LENGTH_M, WIDTH_M, RADIUS_M = 2.54, 1.27, 0.03275
# Carom's cloths and balls, so that a shot runs about as long in both engines.
CLOTHS = {
    "hall": {"u_s": 0.133, "u_r": 0.00443, "e_b": 0.958, "e_c": 0.881, "f_c": 0.147},
    "match": {"u_s": 0.1826, "u_r": 0.00439, "e_b": 0.945, "e_c": 0.842, "f_c": 0.258},
}
WARM_UP_SHOTS = 100
# A shot that pooltool cannot finish must not count against it for long.
MAX_EVENTS = 200


def system_of(shot: Json, table: pt.Table, cloth: str) -> pt.System:
    """pooltool's table is Carom's turned a quarter to the left. White starts with the same motion."""
    balls = {
        name: pt.Ball.create(name, xy=(WIDTH_M - y / 1000, x / 1000), m=0.255, R=RADIUS_M, **CLOTHS[cloth])
        for name, (x, y) in shot["balls_mm"].items()
    }
    (vx, vy), (wx, wy, wz) = shot["white"]["v_mps"], shot["white"]["spin_radps"]
    balls["white"].state.rvw[1:] = np.array([[-vy, vx, 0.0], [-wy, wx, wz]])
    balls["white"].state.s = pt.constants.sliding
    return pt.System(cue=pt.Cue(cue_ball_id="white"), table=table, balls=balls)


def time_pooltool(shots: list[Json], cushion: Any, cloth: str) -> tuple[float, str]:
    """Shots a CPU-second, leaving out compilation and set-up, and a note on the work done."""
    resolver = default_resolver()
    resolver.ball_linear_cushion = cushion
    engine = PhysicsEngine(resolver=resolver)
    table = pt.Table.from_table_specs(BilliardTableSpecs(l=LENGTH_M, w=WIDTH_M))
    for shot in shots[:WARM_UP_SHOTS]:
        pt.simulate(system_of(shot, table, cloth), engine=engine, inplace=True, max_events=MAX_EVENTS)
    cpu_s, events, contacts, capped = 0.0, 0, 0, 0
    for shot in shots:
        system = system_of(shot, table, cloth)
        start_s = time.process_time()
        pt.simulate(system, engine=engine, inplace=True, max_events=MAX_EVENTS)
        cpu_s += time.process_time() - start_s
        kinds = [event.event_type for event in system.events if event.event_type != pt.EventType.NONE]
        events += len(kinds)
        contacts += sum(kind.is_collision() for kind in kinds)
        capped += len(kinds) > MAX_EVENTS
    count = len(shots)
    return count / cpu_s, f"{events / count:.1f} events and {contacts / count:.1f} contacts a shot, {capped} capped"


def compare(lab: str, cloth: str, count: int) -> None:
    shots, carom = run_lab(lab, cloth, count)
    print(f"Carom: {carom['events_per_shot']:.1f} events and {carom['contacts_per_shot']:.1f} contacts a shot")
    fastest_per_s = 0.0
    for cushion in CUSHIONS:
        name = type(cushion).__name__
        print(f"Timing pooltool with {name}", file=sys.stderr)
        per_s, note = time_pooltool(shots, cushion, cloth)
        fastest_per_s = max(fastest_per_s, per_s)
        print(f"pooltool, {name}: {per_s:,.0f} shots a CPU-second; {note}")
    for path, per_s in compare_with_rust(lab, cloth, count).items():
        print(f"Carom, {path}: {per_s:,.0f} shots a CPU-second, {per_s / fastest_per_s:,.0f} times pooltool's best")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", help="the carom-lab binary")
    parser.add_argument("--shots", type=int, default=3000)
    args = parser.parse_args()

    for cloth in CLOTHS:
        print(f"== The {cloth} cloth")
        compare(args.lab, cloth, args.shots)


if __name__ == "__main__":
    main()
