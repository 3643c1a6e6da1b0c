import signal
import sys
import time

import pytest

import linsep


@pytest.fixture(autouse=True)
def _usual_ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    sys.setprofile(None)
    signal.signal(signal.SIGINT, before)


def interrupted_inside(name, work):
    def press(frame, event, _):
        in_z3 = frame.f_globals.get("__name__", "").startswith("z3.")
        if event == "call" and in_z3 and frame.f_code.co_name == name:
            sys.setprofile(None)
            signal.raise_signal(signal.SIGINT)

    work()  # some libraries swallow an interrupt while they load
    sys.setprofile(press)
    work()
    for _ in range(500):  # it may arrive just after work that is nearly done
        time.sleep(0.01)


WORK = {
    "check": lambda: linsep.check("parity:6", solver="z3"),
    "design": lambda: linsep.design("a and (b or c)", bounds=(-1, 1)),
    "network": lambda: linsep.network("parity:4"),
    "closest": lambda: linsep.closest("parity:4"),
}


@pytest.mark.parametrize(
    ("name", "question"),
    [
        *(("from_param", question) for question in WORK),
        *(("__del__", question) for question in WORK if question != "closest"),  # it frees no term
    ],
)
def test_ctrl_c_inside_z3s_bindings_is_not_lost(name, question):
    with pytest.raises(KeyboardInterrupt):
        interrupted_inside(name, WORK[question])
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_programs_own_handler_stays():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    assert linsep.check("and").separable
    assert signal.getsignal(signal.SIGINT) is signal.SIG_IGN
