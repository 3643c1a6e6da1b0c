"""What only a real process shows."""

import os
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import pytest

LINSEP = [sys.executable, "-m", "linsep"]


def test_output_survives_a_terminal_that_is_not_utf8():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    ran = subprocess.run([*LINSEP, "prove", "größe xor q"], capture_output=True, env=environment)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert b"w1 + w2 + 2b >= 0" in ran.stdout


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(
        [*LINSEP, "constraints", "parity:13"], stdout=PIPE, stderr=PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    "arguments",
    ["check and comparator:13 majority:26 --solver z3 --timeout 3000", "network - --timeout 3000"],
)
def test_ctrl_c_is_never_a_verdict(arguments):
    pla = ".i 7\n.o 2\n" + "".join(f"{k:07b} {k >> 6}{k.bit_count() % 2}\n" for k in range(128))
    with subprocess.Popen(
        [*LINSEP, *arguments.split(), "--json"],
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(pla * ("network" in arguments))
        process.stdin.close()
        assert '"separable"' in process.stdout.readline()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=120) == 130
        assert "majority" not in (rest := process.stdout.read())
        assert "hidden" not in rest
        assert "Traceback" not in process.stderr.read()


def test_a_small_check_loads_no_heavy_package():
    script = (
        "import sys; from linsep.cli.program import run; run(['check', 'xor']); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=True
    ).stdout.split()
    assert not {b"sympy", b"numpy", b"matplotlib", b"highspy"} & set(loaded)
