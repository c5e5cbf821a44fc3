"""`meepo segment` with inputs and outputs on a real S3 server."""

import re
import shutil
import socket
from functools import partial
from pathlib import Path

import laspy
import pytest
import s3fs

from tests.support.commands import run_command
from tests.support.helpers import skip_or_fail
from tests.support.s3_server import run_s3_server
from tests.support.surveys import cut_survey, thin_file


@pytest.fixture(scope="module")
def s3_environment(tmp_path_factory):
    if not shutil.which("weed"):
        skip_or_fail("weed, the SeaweedFS server")
    with run_s3_server(tmp_path_factory.mktemp("s3")) as environment, pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        s3fs.S3FileSystem(skip_instance_cache=True).mkdir("firm")
        yield
        s3fs.S3FileSystem.clear_instance_cache()


@pytest.fixture
def s3(s3_environment, tmp_path, monkeypatch, village_laz):
    """A client of the bucket `firm`, which has a copy of the local directory `survey`."""
    monkeypatch.chdir(tmp_path)
    thin_file(village_laz, 8).write("uncut.laz")
    cut_survey("uncut.laz", "survey", 50)
    Path("survey/north #1").mkdir()
    Path("survey/1_1.laz").rename("survey/north #1/[a]+é?.laz")
    Path("survey/readme.txt").write_text("Survey of 2024.\nContact the office.\n")
    filesystem = s3fs.S3FileSystem(skip_instance_cache=True, use_listings_cache=False)
    for name, content in read_local_files("survey").items():
        filesystem.pipe_file(f"firm/survey/{name}", content)
    return filesystem


@pytest.fixture
def run_cli(s3, capsys):
    """A function that runs a command with a new S3 client, as a new process would."""

    def run_with_new_client(command_line):
        s3fs.S3FileSystem.clear_instance_cache()
        return run_command(capsys, command_line)

    return run_with_new_client


def read_local_files(directory):
    paths = filter(Path.is_file, Path(directory).rglob("*"))
    return {str(path.relative_to(directory)): path.read_bytes() for path in paths}


def read_objects(s3, prefix):
    return {key.removeprefix(prefix): s3.cat_file(key) for key in s3.find(prefix)}


def test_a_delivery_in_a_bucket_equals_the_local_one_and_resumes(run_cli, s3):
    flags = "--recursive --resume --products dtm,chm,footprints,report"

    def count_labelled():
        exit_code, _, stderr = run_cli(f"segment s3://firm/survey/ -o s3://firm/survey/out {flags}")
        assert (exit_code, "skipped readme.txt" in stderr) == (0, True), stderr
        return len(re.findall(r"^s3://firm/survey/out/.* points labelled", stderr, re.MULTILINE))

    assert count_labelled() == 4
    assert run_cli(f"segment survey -o local {flags}")[0] == 0
    expected, actual = read_local_files("local"), read_objects(s3, "firm/survey/out/")
    assert actual.keys() == expected.keys() > {"mosaic_dtm.tif", "mosaic_report.html", "north #1/[a]+é?_chm.tif"}
    assert all(actual[name] == expected[name] for name in expected if name.endswith((".laz", ".tif")))
    assert count_labelled() == 0
    s3.rm_file("firm/survey/out/0_0.laz")
    s3.rm_file("firm/survey/out/mosaic_chm.tif")
    assert count_labelled() == 1
    assert s3.cat_file("firm/survey/out/mosaic_chm.tif") == expected["mosaic_chm.tif"]
    laspy.read("survey/0_0.laz")[1:].write("changed.laz")
    s3.put_file("changed.laz", "firm/survey/0_0.laz")
    assert count_labelled() == 4


def test_one_file_goes_to_and_from_a_bucket_also_with_a_server(run_cli, s3, server):
    assert run_cli("segment survey/0_0.laz -o s3://firm/single/up.laz --products dtm --model aerial")[0] == 0
    command = f"segment s3://firm/survey/0_0.laz --model aerial --server {server.client.base_url} -o"
    assert run_cli(f"{command} down.laz")[0] == run_cli(f"{command} s3://firm/single/")[0] == 0
    objects = read_objects(s3, "firm/single/")
    assert objects.keys() == {"up.laz", "up_dtm.tif", "0_0.laz"}
    assert objects["up.laz"] == objects["0_0.laz"] == Path("down.laz").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "environment", "message"),
    [
        ("s3://firm/absent.laz -o out.laz", {}, "s3://firm/absent.laz: No such bucket or object"),
        ("s3://absent/survey/ -o out", {}, "s3://absent/survey: No such bucket or object"),
        ("s3:// -o out", {}, "has no bucket"),
        ("s3://firm/survey -o s3://firm/survey/", {}, "is also an input"),
        ("s3://firm/survey/0_0.laz -o out.laz", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "s3://firm/survey/0_0.laz: "),
        ("s3://firm/survey -o out", {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}, "credentials"),
    ],
)
def test_a_storage_error_is_one_line_with_the_cause(run_cli, monkeypatch, arguments, environment, message):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    exit_code, _, stderr = run_cli(f"segment {arguments}")
    assert (exit_code, message in stderr.splitlines()[-1]) == (1, True), stderr


def test_the_server_reads_no_url_that_a_request_names(server, laz):
    """Each URL names a listening socket of this test, which would receive the connection."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        for url in (f"http://{address}/town.laz", f"/vsicurl/http://{address}/town.laz"):
            for post in (partial(server.client.post, "/segment"), partial(server.client.post, "/jobs")):
                assert post(params={"url": url}, content=laz).status_code == 422
                assert post(params={"model": url}, content=laz).status_code == 404
                assert post(files={"url": (None, url)}).is_client_error
            assert server.client.post("/segment", content=url).is_client_error
            assert server.client.post("/segment", files={"file": (url, url.encode())}).is_client_error
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
