"""`--semantic`: the model, its vectors, and what is said when there is no model."""

import contextlib
import http.server
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from kg2rdf import Kg2rdfError
from kg2rdf.search import embedding, index, search
from tests.support import EXAMPLE, kg2rdf

NOTES = {
    "a.md": "## Weather\n\nRain fell all week.\n\n## Garage\n\nThe automobile needs new tyres and brakes.",
    "b.md": "Knead the dough and let it rise before baking.",
    "c.md": "The violin section rehearsed a symphony.",
}


def test_meaning_finds_what_words_do_not(model, vault_of, paths):
    vault = vault_of(NOTES)
    assert paths(vault, "car repair") == []
    hit, *_ = search(vault, "car repair", semantic=True, explain=True)
    assert (hit.path, hit.line, list(hit.explain)) == ("a.md", 5, ["semantic"])
    assert paths(vault, "making bread", semantic=True)[0] == "b.md"
    assert paths(vault, "making bread", semantic=True, tags="none") == paths(vault, " ", semantic=True) == []


@pytest.mark.parametrize("cache", [True, False])
def test_only_new_chunks_are_embedded(model, vault_of, monkeypatch, cache):
    vault, seen, embed = vault_of(NOTES, cache=cache), [], model.embed
    assert index(vault, semantic=True).vectors == 7
    monkeypatch.setattr(model, "embed", lambda text: seen.append(text) or embed(text))
    (vault.root / "a.md").write_text(NOTES["a.md"].replace("Rain", "Snow"))
    index(vault, rebuild=True)
    index(vault, semantic=True)
    assert list(filter(None, seen)) == ["Weather Snow fell all week."]


def test_damaged_vectors_are_made_again(model, vault_of, paths, tmp_path, caplog):
    vault, db = vault_of(NOTES), tmp_path / "index.db"
    index(vault, semantic=True, db=db)
    (tmp_path / "index.db.vectors").write_bytes(b"damaged" * 100)
    assert paths(vault, "orchestra", semantic=True, db=db)[0] == "c.md"
    assert "vectors were damaged" in caplog.text


def test_vectors_that_are_in_use_are_kept(model, vault_of, paths, tmp_path, monkeypatch, caplog):
    vault, db = vault_of(NOTES), tmp_path / "index.db"
    index(vault, semantic=True, db=db)
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **given: connect(path, **given | {"timeout": 0}))
    with contextlib.closing(sqlite3.connect(tmp_path / "index.db.vectors")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert paths(vault, "orchestra", semantic=True, db=db)[0] == "c.md"
    assert "damaged" not in caplog.text


def test_an_empty_vault_has_no_results(model, vault_of, paths):
    assert paths(vault_of({}), "car", semantic=True) == []


def test_the_model_can_come_from_a_folder(model, vault_of, paths):
    vault = vault_of({**NOTES, "kg2rdf.toml": '[search]\nmodel = ".model"', ".model/tokenizer.json": "{"})
    with pytest.raises(Kg2rdfError, match=r"kg2rdf\.toml:2: .* must be a folder that holds"):
        paths(vault, "orchestra", semantic=True)
    tokenizer, network = embedding._from_hub()
    (vault.root / ".model/model.onnx").write_bytes(network.read_bytes())
    with pytest.raises(Kg2rdfError, match="Cannot load the model"):
        paths(vault, "orchestra", semantic=True)
    (vault.root / ".model/tokenizer.json").write_bytes(tokenizer.read_bytes())
    assert paths(vault, "orchestra", semantic=True)[0] == "c.md"


def test_without_the_extra_the_error_says_what_to_install(vault_of, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(Kg2rdfError, match=r"pip install 'kg2rdf\[semantic\]'"):
        search(vault_of(NOTES), "car", semantic=True)


def test_without_the_model_the_error_says_how_to_get_it(tmp_path):
    pytest.importorskip("huggingface_hub")

    class EmptyHub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(404)

        do_GET = do_HEAD

    with http.server.HTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        places = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "NO_PROXY": "127.0.0.1"}
        places["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"
        done = kg2rdf("search", "car", "--semantic", "--root", EXAMPLE, env=places)
        hub.shutdown()
    assert done.returncode == 2
    assert "Cannot download the model" in done.stderr
    assert 'model = "FOLDER" under [search]' in done.stderr


def test_plain_search_loads_nothing_that_could_download():
    code = "import sys, kg2rdf.search as s, kg2rdf; s.search(kg2rdf.Vault(sys.argv[1]), 'ada'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code, EXAMPLE], capture_output=True, text=True
    ).stdout.split()
    assert "kg2rdf.search.ranking" in loaded
    assert {"huggingface_hub", "onnxruntime", "numpy", "http.client"}.isdisjoint(loaded)


def require_model(vault):
    try:
        embedding.load_model(vault.session.settings())
    except Kg2rdfError as error:
        pytest.skip(f"needs the embedding model: {error}")


def test_a_multilingual_model_by_name_finds_across_languages(vault_of, paths):
    config = '[search]\nmodel = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"'
    vault = vault_of({**NOTES, "kg2rdf.toml": config})
    require_model(vault)
    found = [
        paths(vault, words, semantic=True)[0] for words in ("Auto reparieren", "испечь хлеб", "管弦乐队")
    ]
    assert found == ["a.md", "b.md", "c.md"]


def test_safetensors_give_the_vectors_that_onnx_does(model, vault_of):
    import huggingface_hub
    import numpy

    names, source = (
        ("tokenizer.json", "model.safetensors", "config.json"),
        "sentence-transformers/all-MiniLM-L6-v2",
    )
    try:
        files = [Path(huggingface_hub.hf_hub_download(source, name)) for name in names]
    except OSError as error:
        pytest.skip(f"needs {source}: {error}")
    other = embedding.EmbeddingModel(*files)
    for text in NOTES.values():  # the ONNX file is quantised
        assert numpy.frombuffer(model.embed(text), "<f4") @ numpy.frombuffer(other.embed(text), "<f4") > 0.98


def test_safetensors_of_another_kind_of_model_are_refused(model, vault_of):
    files = {"m/model.safetensors": "", "m/config.json": '{"model_type": "mpnet"}'}
    tokenizer = {"m/tokenizer.json": embedding._from_hub()[0].read_bytes()}
    with pytest.raises(Kg2rdfError, match=r'"mpnet".* published as ONNX'):
        search(vault_of({**files, **tokenizer, "kg2rdf.toml": '[search]\nmodel = "m"'}), "car", semantic=True)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        (embedding.MULTILINGUAL, ["tokenizer.json", "model.safetensors", "config.json"]),
        ("some/model", ["tokenizer.json", "onnx/model_quantized.onnx"]),
    ],
)
def test_which_files_are_taken_from_a_hub_that_has_all(monkeypatch, name, files):
    hub = pytest.importorskip("huggingface_hub")
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(hub, "hf_hub_download", lambda _, file: file)
    assert embedding._from_hub(name) == list(map(Path, files))


def test_a_network_that_pools_its_own_output_gives_a_whole_vector(monkeypatch):
    runtime, numpy = pytest.importorskip("onnxruntime"), pytest.importorskip("numpy")
    session = SimpleNamespace(get_inputs=list, run=lambda *_: [numpy.array([[3.0, 4.0]])])
    monkeypatch.setattr(runtime, "InferenceSession", lambda *_, **__: session)
    assert embedding._onnx_network(Path(__file__))([1, 2, 3]).mean(axis=0).tolist() == [3, 4]
