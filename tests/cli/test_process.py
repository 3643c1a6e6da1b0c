"""What only a real process shows."""

import os
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import psutil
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
    assert not {b"sympy", b"scipy", b"numpy", b"matplotlib", b"highspy"} & set(loaded)


def test_ctrl_c_during_start_up_gives_no_traceback():
    script = (
        "import sys, linsep.cli\n"
        "class Press:\n"
        "    def find_spec(self, name, *_):\n"
        "        if name == 'click': raise KeyboardInterrupt\n"
        "sys.meta_path.insert(0, Press())\n"
        "linsep.cli.main()\n"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (ran.returncode, ran.stderr) == (130, b"")


@pytest.mark.parametrize(("victim", "status"), [("parent", 130), ("worker", 3)])
def test_a_pool_ends_after_ctrl_c_or_a_killed_worker(write, victim, status):
    lines = write("lines.txt", "majority:5\n" * 1_000_000)
    with subprocess.Popen(
        [*LINSEP, "check", "--each", lines, "--jobs", "2", "--json"],
        stdout=PIPE,
        stderr=PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        children = psutil.Process(process.pid).children()
        workers = [child for child in children if "serve()" in child.cmdline()[-1]]
        if victim == "parent":
            process.send_signal(signal.SIGINT)
        else:
            workers[0].kill()
        _, complaint = process.communicate(timeout=120)
    assert (process.returncode, b"Traceback" in complaint) == (status, False)
    assert not psutil.wait_procs(workers, timeout=60)[1]


def test_a_lost_scheduler_is_no_verdict():
    from distributed import LocalCluster

    options = {"processes": False, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=0, protocol="tcp", **options) as cluster:
        command = [*LINSEP, "census", "6", "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True) as process:
            while not cluster.scheduler.tasks and process.poll() is None:
                time.sleep(0.05)
            cluster.close()
            out, complaint = process.communicate(timeout=200)
    assert (process.returncode, out, "Traceback" in complaint) == (3, "", False), complaint
    assert "stopped working" in complaint
