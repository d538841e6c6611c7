from splendor_sim.variants.variant import make_variant


def test_royals_need_no_game(cli):
    exit_code, stdout, _ = cli("components", "royals")
    assert exit_code == 0
    assert stdout.splitlines()[:2] == ["id,points,ability", "0,2,extra_turn"]


def test_an_export_plays_as_the_printed_game(cli, tmp_path):
    path = tmp_path / "new folder" / "cards.csv"
    assert cli("components", "cards", "--game", "duel", "-o", path).exit_code == 0
    assert make_variant("duel", 2, None, {"cards": path}) == make_variant("duel", 2)


def test_a_file_is_replaced_only_by_force(cli, tmp_path):
    path = tmp_path / "nobles.csv"
    path.write_text("my work", encoding="utf-8")
    exit_code, _, stderr = cli("components", "nobles", "-o", path)
    assert (exit_code, path.read_text(encoding="utf-8")) == (2, "my work")
    assert "--force" in stderr
    assert cli("components", "nobles", "-o", path, "--force").exit_code == 0
    assert path.read_text(encoding="utf-8").startswith("id,points,")


def test_wrong_kinds(cli):
    assert "did you mean 'royals'" in cli("components", "royal").stderr
    assert "nobles belong to Splendor" in cli("components", "nobles", "--game", "duel").stderr
