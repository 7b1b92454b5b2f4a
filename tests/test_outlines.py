"""A lecturer's own outline: its words, its data and its mistakes."""

import json
import shutil

import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html
from nbformat.v4 import new_code_cell, new_notebook

from kmem_lib import datasets
from kmem_lib.cli import main
from kmem_lib.publish import lectures, notebooks
from kmem_lib.publish.course import NOTEBOOKS

AWKWARD = "a\"b')); print(1) \\n <b>c</b> 中文"


def outline(folder, *slides, head='title = "T"'):
    path = folder / "talk.toml"
    part = f'[[part]]\ntitle = "P"\nchapter = "02"\nslides = [{", ".join(slides)}]'
    path.write_text(f"{head}\n{part}", encoding="utf-8")
    return path


def shown(cell):
    """What a scene's slide displays first, and the scene."""
    displayed, names = [], {}
    exec(lectures.IMPORTS, names)
    names["display"] = displayed.append
    *before, last = cell.source.split("\n")
    exec("\n".join(before), names)
    return displayed[0].data, eval(last, names)


def words(markdown):
    return BeautifulSoup(markdown2html(markdown), "html.parser").text.replace("¶", "").strip()


def test_headings_text_paths_and_columns_stay_text(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    file, text = "it's) {1} 中文.csv", json.dumps(AWKWARD)
    (tmp_path / file).write_text("u,v',w\n1,2,9\n3,5,7\n4,,7\n8,1,6\n2,7,")
    own = f'scene = "lloyd", data = "{file}", columns = ["v\'", "u"], set = {{ k = 3 }}'
    slides = f"[{text}, {{ {own} }}]", f"[{text}, {{ text = {text}, answer = '$a<b$ `c<d`' }}]"
    title, imports, picture, prose = lectures.lecture(outline(tmp_path, *slides)).cells
    assert "Left out 1 of 5 rows" in capsys.readouterr().out
    heading, scene = shown(picture)
    assert words(heading) == AWKWARD and words(prose.source).count(AWKWARD) == 2
    assert "<summary>Answer</summary>\n\n$a<b$ `c<d`" in prose.source
    data = scene.arguments()["data"]
    assert data.labels == ("v'", "u") and scene.values["k"] == 3
    np.testing.assert_array_equal(data.X, [[2, 1], [5, 3], [1, 8], [7, 2]])


def test_read_columns_keeps_the_columns_named_and_the_rows_that_have_them(tmp_path):
    (path := tmp_path / "a.csv").write_text("name,u,v,w\na,1,2,9\nb,3,5,\nc,8,1,6")
    assert lectures.read_columns(path, None).values.tolist() == [[1, 2, 9], [8, 1, 6]]
    assert lectures.read_columns(path, ["v", "u"]).values.tolist() == [[2, 1], [5, 3], [1, 8]]
    for name in "name", "x":
        with pytest.raises(ValueError, match=f"'{name}' is not a column of numbers"):
            lectures.read_columns(path, ["u", name])


def test_a_photograph_or_a_whole_table_opens_in_its_own_scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(datasets.FILES / "chelsea.png", "mine.png")
    (tmp_path / "mine.csv").write_text("u,v,w\n1,2,9\n3,5,7\n8,1,6\n2,7,1")
    photo = '["H", { scene = "palette", data = "mine.png", set = { k = 4 } }]'
    table = '["H", { scene = "table", data = "mine.csv", columns = ["u", "w"] }]'
    cells = lectures.lecture(outline(tmp_path, photo, table)).cells
    (_, photo), (_, table) = map(shown, cells[2:])
    assert (photo.photo.name, photo.values["k"]) == ("mine.png", 4)
    assert list(table.values["columns"]) == ["u", "w"]


def test_the_manuals_outline_builds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (NOTEBOOKS.parent / "docs/teaching.md").read_text(encoding="utf-8")
    (tmp_path / "talk.toml").write_text(manual.split("```toml")[1].split("```")[0], "utf-8")
    (tmp_path / "birds.csv").write_text("wing,beak\n1,2\n3,5\n8,1\n9,9")
    cells = lectures.lecture(tmp_path / "talk.toml").cells
    assert shown(cells[-1])[1].arguments()["data"].labels == ("wing", "beak")


def test_the_lecturers_copy_of_a_chapter_reaches_the_slides(tmp_path):
    chapter = notebooks.read(NOTEBOOKS / "02_cost_j.ipynb")
    chapter.cells[1:] = []
    chapter.cells[0].update(source="My J", metadata={"tags": ["key:cost"]})
    notebooks.write(chapter, tmp_path / "02_cost_j.ipynb")
    (tmp_path / "lectures").mkdir()
    path = outline(tmp_path / "lectures", '["A", "key:cost"]', '["B", "key:refit"]')
    mine, ours = lectures.lecture(path).cells[2:]
    assert mine.source == "## A\n\nMy J" and "\\mu" in ours.source


@pytest.mark.parametrize(
    "slide, refusal",
    [
        ('["H", "key:none"]', "key:none.*02_cost_j.*key:cost"),
        ('["H"]', "heading and what it shows"),
        ('["H", 3]', "Give text"),
        ('["H", { text = 3 }]', 'Write text = "…"'),
        ('["H", { text = "t", anser = "a" }]', "Did you mean 'answer'"),
        ('["H", { scene = "loyd", data = "d.csv" }]', "Did you mean 'lloyd'"),
        ('["H", { scene = "lloyd", data = "gone.csv" }]', "gone.csv"),
        ('["H", { scene = "lloyd", data = "d.csv", columns = ["x", "yy"] }]', "mean 'y'"),
        ('["H", ', "talk.toml"),
    ],
)
def test_a_mistake_is_named(slide, refusal, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,2\n3,5\n8,1")
    with pytest.raises(SystemExit, match=refusal):
        main(["lecture", str(outline(tmp_path, slide))])
    assert not (tmp_path / "talk.ipynb").exists()


def test_a_failing_scene_is_named_and_an_edited_lecture_is_kept(tmp_path):
    path = outline(tmp_path, '["H", "scenes.lloyd(k=999)"]')
    with pytest.raises(SystemExit, match="k cannot be 999"):
        main(["lecture", str(path)])
    (tmp_path / "talk.ipynb").write_text("my slides")
    with pytest.raises(SystemExit, match="has been edited"):
        main(["lecture", str(path)])
    assert (tmp_path / "talk.ipynb").read_text() == "my slides"


def test_running_a_notebook_prints_no_warning_of_its_kernel(tmp_path, capfd):
    notebooks.run(new_notebook(cells=[cell := new_code_cell("6 * 7")]), tmp_path)
    assert cell.outputs[0].data["text/plain"] == "42" and not capfd.readouterr().err
