import laspy

import meepo
from meepo_service.cli import main


def test_fine_tune_segment_and_score_the_delivery(village, village_laz, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    las = laspy.read(village_laz)
    las.classification = 20 + (village.label != 2)
    for name in ("east", "west"):
        (tmp_path / name).mkdir()
        las.write(f"{name}/{name}.laz")
    class_flags = ["--name", "21=not \x1b[2Jground", "--map", "20=ground", "--map", "21=5"]
    data_flags = ["--data", "east", "--data", "west"]
    assert main(["train", "fine-tune", *data_flags, *class_flags, "--init", "aerial", "--steps", "1", "-o", "m"]) == 0
    output = capsys.readouterr().out
    assert r"not \x1b[2Jground" in output and "1 of 2 scans" in output

    meepo.load("m").segment(village_laz).save("delivered.laz")
    tables = []
    for arguments in (["m", "--data", "east"], ["delivered.laz", "--reference", "east/east.laz"]):
        assert main(["evaluate", *arguments]) == 0
        tables.append([line.split() for line in capsys.readouterr().out.splitlines()[-2:]])
    assert tables[0] == tables[1]
    assert [row[0] for row in tables[0]] == ["precision", "recall"]
    assert all(float(value) > 70 for row in tables[0] for value in row[1:])
