import random

from irdebug.view.gutter import STROKES, Gutter, Link


def picture(gutter, rows, focus=None):
    return ["".join(cell.glyph for cell in gutter.cells(row, focus)) for row in range(rows)]


def test_edges_from_one_row_share_a_track():
    assert picture(Gutter([Link(0, 1), Link(0, 2)]), 3) == ["╭─", "├▸", "╰▸"]


def test_a_back_edge_points_upwards_and_a_self_loop_turns():
    assert picture(Gutter([Link(2, 0), Link(3, 3)]), 4) == ["╭▸", "│ ", "╰─", "↺▸"]


def test_tracks_get_gaps_where_there_is_room():
    links = [Link(0, 2), Link(1, 2, "heavy", priority=1)]
    assert picture(Gutter(links, roomy_width=5), 3) == ["╭────", "│ ┏━━", "╰─┻━▶"]
    assert picture(Gutter(links, roomy_width=4), 3) == ["╭──", "│┏━", "╰┻▶"]


def test_an_edge_without_a_track_is_marked_and_appears_under_the_focus():
    gutter = Gutter([Link(0, 3), Link(1, 2)], max_tracks=1)
    assert gutter.undrawn == [Link(0, 3)]
    assert picture(gutter, 4) == ["+  ", " ╭─", " ╰▸", "+  "]
    assert picture(gutter, 4, focus=3) == ["╭──", "│╭─", "│╰▸", "╰─▸"]


def test_every_link_is_drawn_or_reported_and_the_focus_shows_all_of_its_own():
    chance = random.Random(1)
    joints = {glyph for stroke in STROKES.values() for glyph in stroke.ends + stroke.crossed}
    for _ in range(30):
        ends = {tuple(chance.sample(range(20), 2)) for _ in range(40)}
        links = [Link(a, b, always=a == 0) for a, b in ends]
        gutter = Gutter(links, max_tracks=4, roomy_width=chance.choice([0, 40]))
        assert not any(link.always for link in gutter.undrawn)
        assert {len(gutter.cells(row)) for row in range(20)} == {gutter.width}
        for link in links:
            for focus, other in ((link.source, link.target), (link.target, link.source)):
                assert any(c.focused and c.glyph in joints for c in gutter.cells(other, focus))
