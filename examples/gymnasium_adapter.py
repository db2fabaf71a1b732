"""Trains a policy on a Gymnasium-style environment with finite spaces.

The supported spaces are Discrete, MultiDiscrete, MultiBinary, and a Tuple or Dict of them.

    python3 examples/gymnasium_adapter.py FrozenLake-v1    # requires gymnasium
    python3 examples/gymnasium_adapter.py                  # uses the built-in ShortCorridor

As a library: `train(env, url, steps)` returns the session result, including the policy and its value.
"""

import argparse
import importlib
import itertools
import json
import math
import os
import random
import urllib.error
import urllib.request
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any, Protocol

BATCH_SIZE = 500
BATCH_FIELDS = ("observations", "actions", "probabilities", "rewards", "episodeEnds", "truncations")
MAX_ELEMENT_COUNT = 1_000_000  # The default of goldfish.limits.states.
TIMEOUT_SECONDS = 60


class Environment(Protocol):
    """The subset of gymnasium.Env that train() uses."""

    observation_space: Any
    action_space: Any

    def reset(self, *, seed: int | None = None) -> tuple[Any, Any]: ...

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Any]: ...


def list_elements(space: Any) -> list[Any]:
    """Enumerates a finite space. Exits for any other space, and above MAX_ELEMENT_COUNT elements."""
    # Attributes do not identify a space: MultiBinary has `n` like Discrete, and OneOf has `spaces` like Tuple.
    space_types = {space_type.__name__ for space_type in type(space).__mro__}
    if isinstance(getattr(space, "spaces", None), Mapping):
        combinations = list_combinations(space, list(map(list_elements, space.spaces.values())))
        return [dict(zip(space.spaces, values)) for values in combinations]
    if hasattr(space, "spaces") and "OneOf" not in space_types:
        return list_combinations(space, list(map(list_elements, space.spaces)))
    if "MultiBinary" in space_types:
        return list_arrays(space, [range(2)] * math.prod(flatten_element(space.n)))
    if hasattr(space, "nvec"):
        starts = flatten_element(space.start) if hasattr(space, "start") else itertools.repeat(0)
        sizes = flatten_element(space.nvec)
        return list_arrays(space, [range(start, start + size) for start, size in zip(starts, sizes)])
    if hasattr(space, "n") and not getattr(space, "shape", ()):
        start = int(getattr(space, "start", 0))
        return [value for (value,) in list_combinations(space, [range(start, start + int(space.n))])]
    raise SystemExit(
        f"Space {space} is not supported; expected Discrete, MultiDiscrete, MultiBinary, or a Tuple or Dict of them."
        " Use a wrapper that discretizes it."
    )


def list_combinations(space: Any, components: Sequence[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """Returns the Cartesian product of `components`, after checking its size."""
    if math.prod(map(len, components)) > MAX_ELEMENT_COUNT:
        raise SystemExit(f"Space {space} has more than {MAX_ELEMENT_COUNT:,} elements; use a wrapper that reduces it.")
    return list(itertools.product(*components))


def list_arrays(space: Any, components: Sequence[Sequence[int]]) -> list[Any]:
    """Returns the Cartesian product of `components` as NumPy arrays with the shape and the dtype of `space`.

    The elements are flat tuples if `space` has no dtype, so an environment without NumPy works too.
    """
    combinations = list_combinations(space, components)
    if not hasattr(space, "dtype"):
        return combinations
    numpy = importlib.import_module("numpy")
    return list(numpy.array(combinations, space.dtype).reshape(-1, *space.shape))


def flatten_element(element: Any) -> list[int]:
    """Returns the integers of a space element in row-major order. A dict is ordered by key."""
    if isinstance(element, Mapping):
        element = [element[key] for key in sorted(element)]
    elif hasattr(element, "tolist"):
        element = element.tolist()
    if isinstance(element, (tuple, list)):
        return [value for component in element for value in flatten_element(component)]
    return [int(element)]


def format_element(element: Any) -> str:
    """Returns the observation or action name of a space element, for example "3" or "14,2,0"."""
    return ",".join(map(str, flatten_element(element)))


def send_request(url: str, body: Any = None, method: str = "POST") -> Any:
    """Sends `body` as JSON and returns the parsed response. Exits on an HTTP or network error."""
    api_key = os.environ.get("GOLDFISH_API_KEY")
    headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, headers, method=method)
    try:
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise SystemExit(error.read().decode()) from None
    except OSError as error:
        raise SystemExit(f"Request to {url} failed ({error}). Check that Goldfish is running.") from None


def train(env: Environment, url: str, steps: int, seed: int = 1) -> Any:
    """Runs `env` locally for `steps` steps and posts the transitions to a live session in batches.

    Each batch response contains the behavior policy for the next batch. Returns the session result with the final
    policy under "policy".
    """
    actions_by_name = {format_element(action): action for action in list_elements(env.action_space)}
    live_config = {
        "observations": list(map(format_element, list_elements(env.observation_space))),
        "actions": list(actions_by_name),
        "episodic": True,
    }
    session_url = f"{url}/sessions/" + send_request(f"{url}/sessions", {"live": live_config, "seed": seed})["id"]
    policy = send_request(f"{session_url}/policy", method="GET")
    rng = random.Random(seed)
    observation, _ = env.reset(seed=seed)
    for sequence, first_step in enumerate(range(0, steps, BATCH_SIZE)):
        transitions = []
        for _ in range(min(BATCH_SIZE, steps - first_step)):
            observation_name = format_element(observation)
            probabilities = policy["probabilities"][observation_name]
            action = rng.choices(list(probabilities), list(probabilities.values()))[0]
            observation, reward, terminated, truncated, _ = env.step(actions_by_name[action])
            transitions.append(
                (observation_name, action, probabilities[action], float(reward), bool(terminated), bool(truncated))
            )
            if terminated or truncated:
                observation, _ = env.reset()
        batch = {"stream": "env", "sequence": sequence, **dict(zip(BATCH_FIELDS, zip(*transitions)))}
        policy = send_request(f"{session_url}/batches", batch)["policy"]
    result = send_request(f"{session_url}/stop")["result"]
    return result | {"policy": send_request(f"{session_url}/policy", method="GET")}


class ShortCorridor:
    """Three states with one observation; the actions left (0) and right (1) are reversed in the middle state.

    No deterministic memoryless policy reaches the terminal state. The reward is -1 per step, and episodes are
    truncated after 200 steps.
    """

    observation_space: Any = SimpleNamespace(n=1)
    action_space: Any = SimpleNamespace(n=2)
    state: int = 0
    step_count: int = 0

    def reset(self, *, seed: int | None = None) -> tuple[int, Any]:
        self.state = self.step_count = 0
        return 0, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, Any]:
        self.state = max(0, self.state + (1 if (action == 1) != (self.state == 1) else -1))
        self.step_count += 1
        return 0, -1.0, self.state == 3, self.step_count == 200, {}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("environment", nargs="?", help="Gymnasium environment id")
    parser.add_argument("--url", default="http://localhost:8080")
    parser.add_argument("--steps", type=int, default=200_000)
    args = parser.parse_args()
    env = importlib.import_module("gymnasium").make(args.environment) if args.environment else ShortCorridor()
    print(json.dumps(train(env, args.url, args.steps), indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
