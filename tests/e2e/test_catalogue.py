"""`tensorvet rules` and `tensorvet explain`."""
from harness import ROOT, json_lines, tensorvet


def test_the_reference_is_current():
    generated = tensorvet("rules", "--format", "markdown").stdout
    assert (ROOT / "docs/rules.md").read_text() == generated, "run: tensorvet rules --format markdown >docs/rules.md"


def test_each_rule_is_listed_once_with_its_summary_and_hint():
    rows = json_lines(tensorvet("rules", "--format", "json").stdout)
    assert len({row["rule"] for row in rows}) == len(rows) > 300
    assert [row["rule"] for row in rows if not (row.get("summary") and row.get("hint"))] == []


def test_a_prefix_ends_at_a_dot():
    listed = [line.split()[0] for line in tensorvet("rules", "layout.nd").stdout.splitlines()]
    assert listed == ["layout.nd.stride"]


def test_explain_gives_the_demand_and_the_fix():
    text = tensorvet("explain", "flash_attn.mask.shape").stdout
    assert text.startswith("flash_attn.mask.shape (an error")
    assert "2048" in text and "help: " in text


def test_a_misspelt_rule_gets_the_nearest():
    done = tensorvet("explain", "graph.cylce")
    assert done.returncode == 2
    assert 'the nearest is "graph.cycle"' in done.stderr


def test_help_takes_a_command_and_a_file_is_none():
    assert tensorvet("help", "explain").stdout.startswith("Usage: tensorvet explain")
    assert "tensorvet check README.md" in tensorvet("README.md", cwd=ROOT).stderr


def test_a_folder_without_rule_files_is_pointed_out(folder):
    done = tensorvet("check", "--embedded", "--rules", folder, ROOT / "examples/flash-attn.json")
    assert "holds no rule file" in done.stderr
