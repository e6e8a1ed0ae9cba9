"""The client library against the real daemon."""
import contextlib
import sqlite3
import subprocess

import pytest

from harness import BUILD, environment


@pytest.fixture
def ask(daemon):
    """Gives a command to tests/programs/client_session.c, and returns its answer."""
    with subprocess.Popen([BUILD / "tests/client_session"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, env=environment(daemon.folder)) as session:
        def run(command):
            print(command, file=session.stdin, flush=True)
            return session.stdout.readline().strip()
        yield run
        assert session.communicate()[0] == "" and session.returncode == 0


def test_a_batch_agrees_with_checks_in_process_and_is_then_cached(ask):
    assert ask("check 2000") == "2000 miss"
    assert ask("check 2000") == "2000 hit"


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_it_outlives_the_daemon(ask, daemon, end):
    assert ask("check 1") == "1 miss"
    getattr(daemon, end)()
    daemon.start()
    assert ask("check 1") == "1 hit"
    getattr(daemon, end)()
    assert ask("check 2").startswith(f"0 the daemon at {daemon.socket}: cannot connect: ")
    daemon.start()
    assert ask("check 1") == "1 hit"


def test_children_and_parent_get_their_own_answers(ask):
    assert ask("check 1") == "1 miss"
    assert ask("fork 200") == "4 processes"
    assert ask("check 1") == "1 hit"


def test_labels_are_recorded_also_after_a_restart(ask, daemon):
    assert [ask("label first"), ask("check 1"), ask("label second")] == ["0", "1 miss", "0"]
    daemon.stop()
    daemon.start()
    assert ask("check 1") == "1 hit"
    with contextlib.closing(sqlite3.connect(daemon.db)) as database:
        labels = set(database.execute("SELECT tool, build FROM audit_uses"))
    assert labels == {("client_session", "first"), ("client_session", "second")}
