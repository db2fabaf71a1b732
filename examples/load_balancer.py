"""A load balancer that learns a routing policy whose only observation is the job size.

The servers are simulated. After half of the jobs, one server's service time increases tenfold.

    python3 examples/load_balancer.py [--url http://localhost:8080] [--jobs 200000]
"""

import argparse
import itertools
import json
import os
import random
import time
import urllib.error
import urllib.request
from collections import deque
from collections.abc import Callable
from typing import Any

# Maps a job size to a server name.
Router = Callable[[str], str]

JOB_SIZE_PROBABILITIES = {"small": 0.6, "large": 0.4}
MEAN_SERVICE_SECONDS = {
    "alder": {"small": 0.6, "large": 12.0},
    "birch": {"small": 5.0, "large": 2.5},
    "cedar": {"small": 5.0, "large": 3.0},
    "larch": {"small": 5.0, "large": 3.5},
}
DEGRADED_SERVER = "birch"
SLOWDOWN_FACTOR = 10
QUEUE_CAPACITY = 3
BATCH_SIZE = 200
TIMEOUT_SECONDS = 30
RETRY_DELAYS_SECONDS = (0.1, 0.5, 1, 2, 4, 8, 0)


class Cluster:
    """FIFO servers with exponential service times and Poisson arrivals at 1 job per second.

    A server that already holds QUEUE_CAPACITY jobs drops a new job.
    """

    def __init__(self, job_count: int) -> None:
        self.job_count = job_count
        self.arrival_count = 0
        self.drop_counts = [0, 0]  # Before and after the slowdown.
        self.clock_seconds = 0.0
        self.rng = random.Random(1)
        self.finish_times: dict[str, deque[float]] = {server: deque() for server in MEAN_SERVICE_SECONDS}

    def dispatch_job(self, router: Router) -> bool:
        """Sends the next job to the server that `router` selects. Returns False if the job is dropped."""
        phase = 2 * self.arrival_count // self.job_count
        self.arrival_count += 1
        self.clock_seconds += self.rng.expovariate(1)
        job_size = "small" if self.rng.random() < JOB_SIZE_PROBABILITIES["small"] else "large"
        service_demand = self.rng.expovariate(1)
        server = router(job_size)
        queue = self.finish_times[server]
        while queue and queue[0] <= self.clock_seconds:
            queue.popleft()
        if len(queue) == QUEUE_CAPACITY:
            self.drop_counts[phase] += 1
            return False
        slowdown = SLOWDOWN_FACTOR if phase and server == DEGRADED_SERVER else 1
        service_seconds = service_demand * MEAN_SERVICE_SECONDS[server][job_size] * slowdown
        queue.append((queue[-1] if queue else self.clock_seconds) + service_seconds)
        return True


def send_request(url: str, body: Any = None, method: str = "POST") -> Any:
    """Sends `body` as JSON and returns the parsed response.

    Retries with backoff after a network error or status 429 or 503. The Idempotency-Key header or the batch's sequence
    number makes a retry idempotent.
    """
    headers = {"Content-Type": "application/json", "Idempotency-Key": os.urandom(16).hex()}
    if api_key := os.environ.get("GOLDFISH_API_KEY"):
        headers["Authorization"] = f"Bearer {api_key}"
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), headers, method=method)
    for delay_seconds in RETRY_DELAYS_SECONDS:
        try:
            with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            if error.code not in (429, 503):
                raise SystemExit(error.read().decode()) from None
        except OSError:
            pass
        time.sleep(delay_seconds)
    raise SystemExit(f"Request to {url} failed {len(RETRY_DELAYS_SECONDS)} times. Check that Goldfish is running.")


class LoadBalancer:
    """Samples from a local copy of the policy, so routing needs no request, and posts transitions in batches."""

    def __init__(self, url: str) -> None:
        live_config = {"observations": list(JOB_SIZE_PROBABILITIES), "actions": list(MEAN_SERVICE_SECONDS)}
        session = send_request(f"{url}/sessions", {"name": "load balancer", "live": live_config})
        self.session_url = f"{url}/sessions/{session['id']}"
        policy_response = send_request(f"{self.session_url}/policy", method="GET")
        self.policy: dict[str, dict[str, float]] = policy_response["probabilities"]
        self.rng = random.Random(2)
        self.sequence = 0
        self.batch: dict[str, list[Any]] = {"observations": [], "actions": [], "probabilities": [], "rewards": []}

    def select_server(self, job_size: str) -> str:
        probabilities = self.policy[job_size]
        server = self.rng.choices(list(probabilities), list(probabilities.values()))[0]
        self.batch["observations"].append(job_size)
        self.batch["actions"].append(server)
        self.batch["probabilities"].append(probabilities[server])
        return server

    def record_outcome(self, is_accepted: bool) -> None:
        """Records reward 1 if `is_accepted`, otherwise 0. Posts a full batch and replaces the local policy."""
        self.batch["rewards"].append(int(is_accepted))
        if len(self.batch["rewards"]) == BATCH_SIZE:
            body = {"stream": "balancer", "sequence": self.sequence, **self.batch}
            self.policy = send_request(f"{self.session_url}/batches", body)["policy"]["probabilities"]
            self.sequence += 1
            self.batch = {field: [] for field in self.batch}

    def print_policy(self, heading: str) -> None:
        print(heading)
        for job_size, probabilities in self.policy.items():
            columns = (f"{server} {probability:4.0%}" for server, probability in probabilities.items())
            print(f"  {job_size}: " + "  ".join(columns))


def simulate_learned_policy(url: str, job_count: int) -> Cluster:
    cluster, balancer = Cluster(job_count), LoadBalancer(url)
    for heading in (f"Policy before {DEGRADED_SERVER} slows down", "Final policy"):
        for _ in range(job_count // 2):
            balancer.record_outcome(cluster.dispatch_job(balancer.select_server))
        balancer.print_policy(heading)
    send_request(f"{balancer.session_url}/stop")
    return cluster


def simulate_baseline(router: Router, job_count: int) -> Cluster:
    cluster = Cluster(job_count)
    for _ in range(job_count):
        cluster.dispatch_job(router)
    return cluster


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--url", default="http://localhost:8080")
    parser.add_argument("--jobs", type=int, default=200_000)
    args = parser.parse_args()
    round_robin = itertools.cycle(MEAN_SERVICE_SECONDS)
    server_pairs = itertools.product(MEAN_SERVICE_SECONDS, repeat=2)
    assignments = (dict(zip(JOB_SIZE_PROBABILITIES, servers)) for servers in server_pairs)
    assignment_results = (simulate_baseline(assignment.__getitem__, args.jobs) for assignment in assignments)
    results = {
        "learned": simulate_learned_policy(args.url, args.jobs),
        "round-robin": simulate_baseline(lambda _: next(round_robin), args.jobs),
        "best fixed assignment": min(assignment_results, key=lambda cluster: sum(cluster.drop_counts)),
    }
    print(f"\n{'Jobs dropped':22}{'first half':>12}{'second half':>13}")
    for name, cluster in results.items():
        first_half_rate, second_half_rate = (2 * drop_count / args.jobs for drop_count in cluster.drop_counts)
        print(f"{name:22}{first_half_rate:12.1%}{second_half_rate:13.1%}")


if __name__ == "__main__":
    main()
