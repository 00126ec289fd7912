import pytest

from realm_cli.errors import RealmError
from realm_cli.models.hub.catalogue import DEFAULT, SMALL
from realm_cli.models.hub.names import HubModel, choose_gguf, parse_name


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("default", DEFAULT),
        (" Small ", SMALL),
        ("Qwen/Qwen3-4B-GGUF", DEFAULT),
        ("Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf", DEFAULT),
        ("Qwen/Qwen3-4B-GGUF:Q8_0", HubModel("Qwen/Qwen3-4B-GGUF", "Q8_0")),
        ("acme/fox", HubModel("acme/fox")),
        ("acme/fox:a.gguf", HubModel("acme/fox", "a.gguf")),
        ("acme/fox/q4/a.gguf", HubModel("acme/fox", "q4/a.gguf")),
        ("https://huggingface.co/acme/fox/resolve/main/a.gguf?download=true", HubModel("acme/fox", "a.gguf")),
    ],
)
def test_names_of_published_models(name, meaning):
    assert parse_name(name) == meaning


@pytest.mark.parametrize("name", ["a.gguf", "models/a.gguf", "./a", "here/sub/a.gguf", "here/blob"])
def test_paths_are_not_taken_for_repositories(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here").mkdir()
    (tmp_path / "here" / "blob").touch()
    assert parse_name(name) == tmp_path / name


@pytest.mark.parametrize(
    ("name", "hint"), [("smal", "Did you mean small"), ("", "owner/repo"), ("acme/fox/../../x", "owner/repo")]
)
def test_unknown_names(name, hint):
    with pytest.raises(RealmError, match=hint):
        parse_name(name)


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [
        (None, "model-Q4_K_M.gguf"),
        ("f16", "m-F16.gguf"),
        ("Q8_0", "m-Q8_0-00001-of-00002.gguf"),
        ("Q2_K", None),
    ],
)
def test_choosing_among_files(wanted, chosen):
    files = ["mmproj-Q4_K_M.gguf", "m-BF16.gguf", "m-F16.gguf", "m-Q4_0.gguf", "model-Q4_K_M.gguf"]
    files += ["m-Q8_0-00002-of-00002.gguf", "m-Q8_0-00001-of-00002.gguf"]
    files += ["mtp-Q4_K_M.gguf", "eagle3-Q2_K.gguf", "a/dflash-Q2_K.gguf", "dspark-m-Q8_0.gguf"]
    assert choose_gguf(files, wanted) == chosen
