"""What the result of an access holds besides its rules, and accesses in large graphs."""
import json

import pytest

from harness import EXAMPLES, check, json_lines, tensorvet
from rules.cases_access import FREE, TAIL, TILES, access, view
from rules.graphs import graph, op


@pytest.mark.parametrize("description, offset, valid", [
    (access([9, 6], [2, 4], [8, 8]), [8, 6], [0, 2]),
    (access(-1, 1, 8), [8], [0]),
    (access(3, -2, 8), [3], [5]),
    (access(3, -2, -1), [3], [2**64 - 4]),
])
def test_the_clamped_box_is_that_of_the_run_time(description, offset, valid):
    [result] = check([description])
    assert result["diagnostics"][0]["clamped"] == {"offset": offset, "valid_shape": valid}


def test_cells_are_given_for_a_concrete_access_with_a_ready_grid():
    results = check([
        access([17, 8], [16, "k"], [64, 24], {"k": {"value": 9}}, cell_shape=[16, 8]),
        access([17, 8], [16, 0], [64, 24], cell_shape=[16, 8]),
        access([17, 8], [16, 9], [64, 24], cell_shape=[16, 0]),
        access("i * 64", TAIL, "n", TILES, cell_shape=2**20),
    ])
    cells = [result.get("cells") for result in results]
    assert cells == [{"count": 4, "first": 4, "last": 8}, {"count": 0}, None, None]
    assert results[2]["not_checked"] == ["access.cell.table_size", "access.cell.out_of_table"]


def test_what_is_skipped_is_listed_as_not_checked():
    for result in check([access(0, 1, -1), view(TILES, "sym_7_dim_0")]):
        assert result["verdict"] == "valid" and "access.out_of_bounds" in result["not_checked"]


def test_the_example_is_proved_and_its_variant_has_the_smallest_witness():
    done = tensorvet("check", "--embedded", "--format", "json", EXAMPLES / "tail-tile.jsonl")
    proved, broken = json_lines(done.stdout)
    assert proved["verdict"] == "valid" and not proved["diagnostics"]
    assert [d["witness"] for d in broken["diagnostics"]] == [{"i": 1, "n": 129}]


def suggested(description):
    [result] = check([description])
    [hint] = [d["hint"] for d in result["diagnostics"] if d["rule"] == "access.unproven"]
    return hint.split("'")[1::2]


@pytest.mark.parametrize("offset, valid, raw, symbols, guess", [
    (["i * 64", "j * 8"], [TAIL, "min(m - j * 8, 8)"], ["rows", "m"], "i j m n rows", "rows=n"),
    ("start + t * 32", "min(end - start - t * 32, 32)", "n", "start end t n", "t=0..(end-start+31)/32-1"),
    ("t * 32 + start", "min(size - t * 32, 32)", 4096, "start size t", "size=0..4096-start"),
    ("start + t * 32", "min(n - start - t * 32, 32)", "n", "start t n", "t=0..(n-start+31)/32-1"),
])
def test_the_hint_of_an_unproven_access_completes_the_proof(offset, valid, raw, symbols, guess):
    description = access(offset, valid, raw, {name: {} for name in symbols.split()})
    declarations = suggested(description)
    [result] = check([description], *(f"--symbol={text}" for text in declarations))
    assert guess in declarations and result["verdict"] == "valid" and not result["diagnostics"]


@pytest.mark.parametrize("offset, valid", [(0, "n"), ("i * 64", TAIL)])
def test_a_length_that_must_fit_a_fixed_buffer_is_left_for_the_user_to_bound(offset, valid):
    assert "n=0..<max>" in suggested(access(offset, valid, 32, FREE))


def test_a_hint_that_is_pasted_unfinished_is_refused():
    done = tensorvet("check", "--embedded", "--symbol", "n=0..<max>", EXAMPLES / "tail-tile.jsonl")
    assert done.returncode == 2 and "<max>" in done.stderr


def test_an_access_that_many_ops_make_is_reported_at_each():
    transfer = {"offset": ["i * 64"], "shape": [64], "raw_shape": ["n"]}
    ops = [op(f"COPY_IN x > t{index}", copy_in=transfer) for index in range(3000)]
    [result] = check([graph(*ops, checks=["access"]) | {"symbols": TILES | {"unrelated": {"min": 0}}}])
    diagnostics = result["diagnostics"]
    assert [d["path"] for d in diagnostics] == [f"graph.ops[{index}].copy_in" for index in range(1000)]
    assert {json.dumps(d["witness"]) for d in diagnostics} == {'{"i": 0, "n": 1}'}
    assert result["omitted"] == 2000


def test_many_distinct_accesses_do_not_exhaust_the_budget():
    def copy(row):
        part = f"min(max(min(n - i * 65536, 65536) - {row}, 0), 1)"
        return {"offset": [f"i * 65536 + {row}"], "shape": [1], "dyn_valid_shape": [part], "raw_shape": ["n"]}

    ops = [op(f"COPY_IN x > t{row}", copy_in=copy(row)) for row in range(20000)]
    symbols = TILES | {"i": {"min": 0, "max": "(n + 65535) / 65536 - 1"}}
    [result] = check([graph(*ops, checks=["access"]) | {"symbols": symbols}])
    assert result["verdict"] == "valid" and not result["diagnostics"]
