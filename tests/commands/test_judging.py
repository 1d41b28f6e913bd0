import json
from pathlib import Path

import pytest

from solitaire_client.commands import files
from tests.support.dsol import finish

CASES = Path(__file__).parents[1] / "cases"


def records(name):
    return [json.loads(line) for line in (CASES / name).read_text().splitlines()]


@pytest.fixture
def won(tmp_path):
    file = tmp_path / "won.json"
    file.write_text(json.dumps(records("klondike-won.jsonl")[0]))
    return file


def test_verify_prints_each_records_verdict_and_exits_1_if_any_is_invalid(dsol):
    ran = dsol("verify", CASES / "positions.jsonl", "--json")
    assert ran.code == 1
    for verdict, case in zip(ran.json, records("positions.jsonl"), strict=True):
        for name, expected in case["expect"].items():
            if name == "legal":
                assert list(map(sorted, verdict[name])) == list(map(sorted, expected))
            else:
                assert verdict[name] == expected


def test_verify_speaks_plainly_without_json(dsol, won):
    assert dsol("verify", won) == (0, "Record 1 is valid: won, with 52 home.\n", "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_file_as_windows_saves_it_gets_the_same_verdict(dsol, won, encoding):
    clean = dsol("verify", won, "--json")
    text = json.dumps(json.loads(won.read_text()), indent=2).replace("\n", "\r\n")
    won.write_bytes(text.encode(encoding))
    assert dsol("verify", won, "--json") == clean


def test_a_dash_reads_standard_input(spawn, won):
    assert finish(spawn("verify", "-", "--json"), won.read_text()).json[0]["won"]


def test_a_record_cut_short_spoils_no_other(dsol, won):
    won.write_text(f"{won.read_text()[:200]}\n{won.read_text()}\n")
    ran = dsol("verify", won, "--json")
    assert [verdict["valid"] for verdict in ran.json] == [False, True]
    assert "cut short" in ran.json[0]["reason"]


def test_a_file_over_the_limit_is_refused(dsol, won, monkeypatch):
    won.write_text(won.read_text().ljust(2**20 + 1))
    assert dsol("verify", won).code == 0
    for limit, complaint in (("1", "is larger than 1 MiB"), ("lots", "must be a whole number")):
        monkeypatch.setenv("DSOL_MAX_FILE_MIB", limit)
        ran = dsol("verify", won)
        assert (ran.code, ran.out) == (2, "")
        assert complaint in ran.err


def test_a_file_of_something_else_is_given_up_on(dsol, tmp_path):
    (file := tmp_path / "other").write_text("{oops\n" * 1000)
    ran = dsol("verify", file)
    assert len(ran.out.splitlines()) == files.MOST_UNREADABLE
    assert "Gave up" in ran.err


def test_solve_gives_moves_that_verify_as_a_win(dsol, won):
    (answer,) = dsol("solve", won, "--json", "--seconds", 100).json
    assert answer["result"] == "won"
    won.write_text(json.dumps(json.loads(won.read_text()) | {"moves": answer["moves"]}))
    assert dsol("verify", won, "--json").json[0]["won"]


def test_solve_tells_lost_from_unknown_and_from_unreadable(dsol, won):
    won.write_text(json.dumps(records("klondike-impossible.jsonl")[0]) + "\n{}")
    ran = dsol("solve", won, "--json", "--seconds", 100)
    assert ran.json[0] == {"result": "lost"}
    assert ran.json[1]["result"] == "unknown"
    assert "not a game record" in ran.json[1]["reason"]
    assert ran.code == 1


def test_solve_stops_when_its_time_is_up(dsol, won):
    crescent = next(each for each in records("won.jsonl") if each["game"] == "crescent")
    won.write_text(json.dumps(crescent))
    assert dsol("solve", won, "--json", "--seconds", 0) == (0, '{"result": "unknown"}\n', "")


def test_a_replay_into_a_pipe_tells_every_move(spawn, won):
    ran = finish(spawn("replay", won))
    told = [line for line in ran.out.splitlines() if line.startswith("Move ")]
    assert len(told) == len(json.loads(won.read_text())["moves"])
    assert ran.out.endswith("The end. Won, with all 52 cards home.\n")
