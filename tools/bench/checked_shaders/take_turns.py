"""take_turns.py COMMAND...: compares the times of several runs of checked-speed.

Each command is a line for the shell. All stay running, and in each round they make one dispatch
each, in a new order. So whatever else the machine does falls on all alike. They are started several
times, since a process may be lucky in where its memory lies.

For each command this prints one line: the median of its times in microseconds, the median of its
ratios to the first command's time in the same round, and what it printed as its result. If it ever
ended with no result, the line is `crashed`.
"""

import random
import statistics
import subprocess
import sys
from dataclasses import dataclass, field

STARTS, ROUNDS = 7, 20


@dataclass
class Runner:
    command: str
    times: list[float] = field(default_factory=list)
    results: set[str] = field(default_factory=set)

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command, shell=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )

    def read(self, word: bytes) -> str:
        """The rest of the next line that starts with a word, for a layer prints other lines."""
        assert self.process.stdout
        lines = (line for line in self.process.stdout if line.startswith(word))
        return next(lines, word).removeprefix(word).decode().strip()

    def dispatch(self) -> None:
        assert self.process.stdin
        try:
            self.process.stdin.write(b"\n")
        except BrokenPipeError:
            return
        if time := self.read(b"time "):
            self.times.append(float(time))

    def finish(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        result = self.read(b"result ")
        self.results.add("" if self.process.wait() else result)

    def summary(self, first: "Runner") -> str:
        if "" in self.results | first.results:
            return "crashed"
        if len(self.results) > 1:
            sys.exit(f"the results of {self.command} vary: {self.results}")
        ratios = [own / other for own, other in zip(self.times, first.times, strict=True)]
        time, ratio = statistics.median(self.times), statistics.median(ratios)
        return f"{time:.0f} {ratio:.3f} {min(self.results)}"


def main() -> None:
    runners = [Runner(command) for command in sys.argv[1:]]
    order = random.Random(1)
    for _ in range(STARTS):
        for runner in runners:
            runner.start()
        for _ in range(ROUNDS):
            for runner in order.sample(runners, len(runners)):
                runner.dispatch()
        for runner in runners:
            runner.finish()
    for runner in runners:
        print(runner.summary(runners[0]))


if __name__ == "__main__":
    main()
