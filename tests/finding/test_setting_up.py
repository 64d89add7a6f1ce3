"""Getting the weights: only once the user agrees, and with a clear message when that fails."""

import json
import shutil
import ssl
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme

from oslona_bridge.finding import downloads
from tests.support.finding_model import published_at
from tests.support.running import free_port


@pytest.fixture
def mirror(monkeypatch):
    """A server on this computer that answers every request from its `folder` of weights, or else with its `file`.

    It keeps a list of the requests.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            with (published_at(self.path, server.folder) if server.folder else server.file).open("rb") as file:
                shutil.copyfileobj(file, self.wfile)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.folder, server.address = [], None, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_nothing_is_downloaded_unasked_and_the_size_is_stated(find, camp_file, mirror):
    done = find(camp_file, HF_ENDPOINT=mirror.address)
    assert (done.returncode, mirror.asked) == (2, [])
    assert all(
        words in done.stderr for words in ("244 MB", downloads.PUBLISHER_PAGE, "--download", "OSLONA_DOWNLOAD=yes")
    )


def test_a_script_agrees_by_a_variable_and_the_weights_come_once(find, camp_file, mirror, weights_dir):
    mirror.folder = weights_dir
    # A point off the picture ends the command once the model is set up, and spares the test an embedding.
    for _ in range(2):
        done = find(camp_file, "--at=-5,-5", HF_ENDPOINT=mirror.address, OSLONA_DOWNLOAD="yes")
        assert "not on the map's picture" in done.stderr
    assert [it.partition("/resolve/")[0] for it in mirror.asked] == [
        "/facebook/sam2.1-hiera-tiny",
        "/facebook/dinov2-small",
    ]


@pytest.mark.parametrize("is_own_folder", [False, True])
def test_whoever_has_the_first_model_is_asked_only_for_the_second(
    find, camp_file, mirror, weights_dir, tmp_path, is_own_folder
):
    mirror.folder, folder = weights_dir, tmp_path / ("mine" if is_own_folder else "data/model")
    folder.mkdir(parents=True)
    shutil.copyfile(weights_dir / downloads.SAM.file, folder / downloads.SAM.file)
    words = camp_file, "--at=-5,-5", *(["--weights", folder] if is_own_folder else [])
    assert ("88 MB" in find(*words, HF_ENDPOINT=mirror.address).stderr, mirror.asked) == (True, [])
    assert "not on the map's picture" in find(*words, "--download", HF_ENDPOINT=mirror.address).stderr
    assert len(mirror.asked) == 1
    assert downloads.DINO.is_in(tmp_path / "data" / "model")


def test_a_wrong_download_is_not_kept(find, camp_file, mirror, tmp_path):
    mirror.file = camp_file
    done = find(camp_file, "--download", HF_ENDPOINT=mirror.address)
    assert done.returncode == 2
    assert "cut short or damaged" in done.stderr
    assert list((tmp_path / "data" / "model").iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes the system's certificates from a variable")
def test_the_server_must_have_a_certificate_that_the_system_trusts(find, camp_file, mirror, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "trusted.pem")
    mirror.file, accept = camp_file, mirror.get_request
    mirror.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("127.0.0.1", 0))
    address = mirror.address.replace("http:", "https:")
    refused = find(camp_file, "--download", HF_ENDPOINT=address)
    assert ("certificate verify failed" in refused.stderr, mirror.asked) == (True, [])
    find(camp_file, "--download", HF_ENDPOINT=address, SSL_CERT_FILE=str(tmp_path / "trusted.pem"))
    assert len(mirror.asked) == 1


def test_with_no_internet_the_message_says_so(find, camp_file):
    done = find(camp_file, "--download", HF_ENDPOINT=f"http://127.0.0.1:{free_port()}")
    assert done.returncode == 2
    assert "check the internet connection" in done.stderr


def test_the_user_s_own_folder_of_weights_is_only_read(find, found, camp_file, data_dir, weights_dir, tmp_path):
    expected = found(camp_file, "--at=300,900")
    shutil.copytree(
        data_dir / "embeddings", tmp_path / "data" / "embeddings", ignore=shutil.ignore_patterns("*.partial")
    )
    done = find(camp_file, "--at=300,900", "--json", OSLONA_WEIGHTS=str(weights_dir))
    assert [json.loads(done.stdout)] == expected
    assert not (tmp_path / "data" / "model").exists()
    assert {it.name for it in weights_dir.iterdir() if it.is_file()} == {it.file for it in downloads.ALL_WEIGHTS}


def test_other_weights_of_the_same_size_are_refused(find, camp_file, tmp_path):
    for weights in downloads.ALL_WEIGHTS:
        with (tmp_path / weights.file).open("wb") as file:
            file.truncate(weights.size)
    done = find(camp_file, "--weights", tmp_path)
    assert done.returncode == 2
    assert "are damaged" in done.stderr
