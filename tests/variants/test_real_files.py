"""Component files as people keep them: other words, JSON and workbooks."""

import csv
import json
import zipfile

import openpyxl
import pytest

from splendor_sim.errors import InputError
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.components import export_components
from splendor_sim.variants.variant import make_variant

HEADER = "level,bonus,points,white,blue,green,red,black"
ROWS = "1,red,0,2,1,0,0,0\n1,blue,1,0,0,0,0,4\n2,green,2,0,5,0,0,0\n2,white,1,0,0,3,2,2\n"
ROWS += "3,black,4,0,0,0,7,0\n3,red,5,0,0,7,3,0\n"
TABLE = [[int(c) if c.isdigit() else c for c in row] for row in csv.reader([HEADER, *ROWS.split()])]
CARDS = [{"id": nth, **dict(zip(TABLE[0], row, strict=True))} for nth, row in enumerate(TABLE[1:])]
NOBLES = [["points", *COLOURS], [3, 4, 4, 0, 0, 0]]
MERGED = "1,red,,2,1,,,\n,,1,4,,,,\n2,green,2,,5,,,\n,,3,,,6,,\n3,black,4,,,,7,\n,,5,,,,7,3\n"


def load(source, kind="cards", game="splendor"):
    variant = make_variant(game, 2, None, {kind: source})
    return variant.custom.get(kind) or list(map(dict, variant.components(kind)))


def column(rows, name):
    return [row[name] for row in rows]


@pytest.fixture
def read(tmp_path):
    def read_text(text, *which, name="mine.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load(tmp_path / name, *which)

    return read_text


@pytest.mark.parametrize(
    ("header", "colours"),
    [
        ("level,gem,points,w,u,g,r,k", "w u g r k"),
        ("level,gem,points,w,b,g,r,k", "w b g r k"),
        ("level,gem,points,w,u,g,r,b", "w u g r b"),
        ("lvl,color,PV,cost_w,cost_bl,cost_g,cost_r,cost_bk", "W BL G R BK"),
        ("level,bonus,prestigePts,c-white,bl(u)e,Gem.GREEN,costRed,blac(k)", "d s e r o"),
        (
            "Row,Profit,VP value,GemColor.WHITE,Blue Gem Cost,needGreen,(r)ed,Black (B)",
            " ".join(f"GemColor.{colour.upper()}" for colour in COLOURS),
        ),
        ("CARDLEVEL,gemcolor,prestigepts,COSTWHITE,bluecost,needgreen,red,onyxcost", "w u g r k"),
        ("Nivel,Color,Puntos,Blanco,Azul,Verde,Rojo,Negro", "blanco azul verde rojo negro"),
        ("Nível,Cor,Pontos,Branco,Azul,Verde,Vermelho,Preto", "branca azul verde rubi ônix"),
        (
            "Niveau,Couleur,Points de prestige,Coût blanc,Bleu,Vert,Rouge,Noir",
            "blanc bleu émeraude rouge noir",
        ),
        ("Stufe,Farbe,Siegpunkte,Weiß,Blau,Grün,Rot,Schwarz", "weiß blau grün rot schwarz"),
        (
            "tier,token,points,resourceCost.diamond,requiredCards.blue,green,red,black",
            "DIAMOND SAPPHIRE EMERALD RUBY ONYX",
        ),
        ("Level,Gem color,PV,Price,,,,\n,,,(w)hite,bl(u)e,(g)reen,(r)ed,blac(k)", "w u g r k"),
    ],
)
def test_other_headings_and_colours(read, header, colours):
    rows = ROWS
    for colour, spelling in zip(COLOURS, colours.split(), strict=True):
        rows = rows.replace(f",{colour},", f",{spelling},")
    assert read(f"{header}\n{rows}") == CARDS


@pytest.mark.parametrize("levels", ["I II III", "one Two THREE", "L1 Tier_2 Row.EXPENSIVE"])
def test_levels_as_words(read, levels):
    rows = [levels.split()[int(row[0]) - 1] + row[1:] for row in ROWS.split()]
    assert read("\n".join([HEADER, *rows])) == CARDS


def test_a_plain_heading_wins_and_the_rest_are_named(read, capsys):
    rows = [f"{row},9,x,7" for row in ROWS.split()]
    assert read("\n".join([HEADER + ",row,artist,w", *rows])) == CARDS
    assert "not used: 'row', 'artist', 'w'\n" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("w,b,g,r,bl\n4,4,0,0,0", "nobles", "the column 'b' may be black or blue"),
        (f"{HEADER}\n1,b,0,1,0,0,0,0", "cards", "row 2: the bonus 'b' may be black or blue"),
        (f"{HEADER}\n1.1,red,0,1,0,0,0,0", "cards", "row 2: level must be"),
        (f"{HEADER}\n-1,red,0,1,0,0,0,0", "cards", "row 2: level must be"),
        (f"{HEADER}\n{ROWS}".replace("2,white", ",white"), "cards", "row 5: level is empty"),
        ("worth,w,u,g,r,k\n5,4,4,0,0,0", "nobles", "there is no column 'points'"),
        ("My list\nname;c0;c1\nAl;1;2", "nobles", "found 'name', 'c0', 'c1', but nobles need poi"),
        ('[{"white": 4,\n}]', "nobles", "line [12]: not valid JSON"),
        ("[{\u201cwhite\u201d: 4}]", "nobles", "straight quotes"),
        ('[{"red": 4, "red": 3}]', "nobles", "'red' is given twice"),
        ('[{"w": NaN, "u": 4, "g": 0, "r": 0, "k": 0},\n// More\n]', "nobles", "no comments"),
        (f"{HEADER}\n1,red,0,1,0,0,0,0".replace("bonus", "back"), "cards", "no column 'bonus'"),
        ('{"nobles": 3}', "nobles", "no list of objects"),
        ('[{"points": 3, "cost": [4, 4, 0, 0, 0]}]', "nobles", "found 'points', 'cost', but"),
        (
            '[{"vp": 3, "cost": {"green": 4}}, {"vp": 3, "cost": {"red": 4, "gren": 4}}]',
            "nobles",
            "unknown column 'cost.gren'; did you mean 'green'",
        ),
    ],
)
def test_what_is_unclear_is_refused(read, text, kind, message):
    with pytest.raises(InputError, match=message):
        read(text, kind)


def test_nobles_without_points_have_three(read, capsys):
    [noble] = read("white,blue,green,red,black\n4,4,0,0,0", "nobles")
    assert list(noble.values()) == [0, 3, 4, 4, 0, 0, 0]
    assert "each has 3" in capsys.readouterr().err


def test_merged_cells_saved_as_csv_carry_down(read, capsys):
    cards = read(f"{HEADER}\n{MERGED}")
    assert column(cards, "level") == [1, 1, 2, 2, 3, 3]
    assert column(cards, "bonus") == ["red", "red", "green", "green", "black", "black"]
    assert column(cards, "points") == [0, 1, 2, 3, 4, 5]
    assert "level and bonus look merged" in capsys.readouterr().err


def test_an_empty_bonus_in_duel_may_mean_none_and_is_not_carried_down(read):
    text = f"{HEADER},pearl,crowns,ability\n" + MERGED.replace("\n", ",,,\n")
    with pytest.raises(InputError, match="row 3: bonus is empty"):
        read(text, "cards", "duel")


@pytest.mark.parametrize(
    ("headings", "rows"),
    [
        (
            "bonus colour,bonus gems,ability",
            ["red,1,null", "blue,2,again", "wild,1,turn", "null,0,steal", "red,1,take"],
        ),
        (
            "color,bonus,ability",
            ["red,1,", "blue,2,Turn", ",1,wild and turn", ",0,take", "red,1,token"],
        ),
        (
            "color,is_double,effect",
            [
                "r,,",
                "u,yes,Play again",
                "joker,,Take another turn",
                "none,,Steal a token",
                "r,0,Take a token",
            ],
        ),
    ],
)
def test_other_words_for_duel_cards(read, headings, rows):
    lines = [f"{nth % 3 + 1},{row},0,0,1,0,0,0,0,0" for nth, row in enumerate(rows)]
    header = f"level,{headings},points,crowns,white,blue,green,red,black,pearl"
    cards = read("\n".join([header, *lines]), "cards", "duel")
    assert [(card["bonus"], card["bonus_count"], card["ability"]) for card in cards] == [
        ("red", 1, "none"),
        ("blue", 2, "extra_turn"),
        ("joker", 1, "extra_turn"),
        ("none", 0, "steal_token"),
        ("red", 1, "take_token"),
    ]


@pytest.mark.parametrize("steal", ["steal", "take"])
def test_other_words_for_royals(read, steal):
    royals = read(f"points,ability\n2,turn\n2,scroll\n2,{steal}\n3,null", "royals", "duel")
    assert royals == load(None, "royals", "duel")


def nested(card):
    cost = {colour: card[colour] for colour in COLOURS if card[colour]}
    return {"id": f"C{card['id']}", "color": card["bonus"], "points": card["points"], "cost": cost}


@pytest.mark.parametrize(
    "data",
    [
        CARDS,
        [{"tier": card["level"], **nested(card)} for card in CARDS],
        {"version": 1, "cards": CARDS, "nobles": [dict(zip(*NOBLES, strict=True))]},
        {f"level_{n}": [nested(card) for card in CARDS if card["level"] == n] for n in (1, 2, 3)},
    ],
)
def test_json(read, data):
    assert read(json.dumps(data, indent=1), name="mine.json") == CARDS


def test_a_json_file_is_never_taken_for_csv(read):
    with pytest.raises(InputError, match=r"line 1: not valid JSON.*``` lines"):
        read(f"```json\n{json.dumps(CARDS)}\n```", name="mine.json")


def xlsx(path, sheets, merged=None):
    workbook = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    workbook.save(path)
    return path


def test_each_kind_finds_its_own_sheet(tmp_path, capsys):
    path = xlsx(tmp_path / "a.xlsx", {"About": [["Hello"]], "A": [["Title"], *TABLE], "B": NOBLES})
    assert load(path) == CARDS
    assert "the cards are read from 'A'" in capsys.readouterr().err
    assert column(load(path, "nobles"), "white") == [4]


def test_a_sheet_is_named_when_several_fit(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", {"Old": TABLE[:-1], "New deck": TABLE})
    with pytest.raises(InputError, match=r"'Old', 'New deck' all hold cards; .*a\.xlsx:Old"):
        load(path)
    assert load(f"{path}:new deck") == CARDS
    with pytest.raises(InputError, match="unknown sheet 'Odl'; the choices are New deck, Old"):
        load(f"{path}:Odl")


def test_a_sheet_for_each_level(tmp_path):
    levels = {f"Tier {n}": [row[1:] for row in TABLE if row[0] in ("level", n)] for n in (1, 2, 3)}
    assert load(xlsx(tmp_path / "a.xlsx", {"Nobles": NOBLES, **levels})) == CARDS


def test_any_merged_cell_of_a_workbook_counts_for_all_its_rows(tmp_path):
    cards = load(xlsx(tmp_path / "a.xlsx", {"A": TABLE}, merged="C3:C5"))
    assert column(cards, "points") == [0, 1, 1, 1, 4, 5]


@pytest.mark.parametrize(("cell", "shown"), [("#REF!", "#REF!"), ("=1+1", "not calculated")])
def test_a_cell_with_no_value_is_not_zero(tmp_path, cell, shown):
    path = xlsx(tmp_path / "a.xlsx", {"A": [[], *NOBLES, [3, 4, cell, 0, 0, 0]]})
    with pytest.raises(InputError, match=rf"a\.xlsx:A, row 4: blue must be .*{shown}"):
        load(path, "nobles")


def ods(path, *rows):
    """Of nobles. Each row is the XML of its cells."""
    header = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{name}</text:p></table:table-cell>'
        for name in NOBLES[0]
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in (header, *rows))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="N">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_ods_with_repeated_merged_and_faulty_cells(tmp_path):
    number = '<table:table-cell office:value-type="float" office:value="{}" table:number-{}="2"/>'
    first = number.format(5, "rows-spanned") + number.format(4, "columns-repeated")
    second = "<table:covered-table-cell/>" + number.format(3, "columns-repeated")
    nobles = load(ods(tmp_path / "a.ods", first, second), "nobles")
    assert [list(each.values())[1:] for each in nobles] == [[5, 4, 4, 0, 0, 0], [5, 3, 3, 0, 0, 0]]
    error = '<table:table-cell calcext:value-type="error"><text:p>#N/A</text:p></table:table-cell>'
    with pytest.raises(InputError, match=r"row 3: green must be .*#N/A"):
        load(ods(tmp_path / "b.ods", first, second + error), "nobles")


def test_a_damaged_workbook(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", {"A": TABLE})
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match=r"cannot be read as an \.xlsx or \.ods workbook"):
        load(path)


def test_the_workbook_of_a_named_sheet_is_not_written_over(cli, tmp_path):
    path = xlsx(tmp_path / "a.xlsx", {"A": TABLE})
    status, _, _ = cli("compare", "greedy", "engine", "--cards", f"{path}:A", "-o", path)
    assert (status, load(path)) == (2, CARDS)


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda rows: rows[::-1], None),
        (lambda rows: [*rows[:-1], "9,3,1,1,1,1,1"], "except that row 11 has white 1, blue 1"),
        (lambda rows: [*rows, "10,3,1,1,1,1,1"], "except that row 12 is extra"),
        (lambda rows: rows[1:], "except that none has points 3, "),
        (lambda rows: [row.replace(",3,", ",2,", 1) for row in rows], "but 10 differ in points"),
        (lambda rows: rows[:2], None),
    ],
)
def test_nearly_the_printed_set_gets_a_note(read, capsys, change, note):
    header, *rows = export_components("nobles").split()
    read("\n".join([header, *change(rows)]), "nobles")
    said = capsys.readouterr().err
    assert f"these are the printed nobles, {note}" in said if note else not said
