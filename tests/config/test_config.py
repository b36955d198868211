import pytest

from tests.support.scripted_server import prompt_text


def configure(bench, text, encoding="utf-8"):
    (bench.folder / "offbook.toml").write_text(text, encoding=encoding, newline="\r\n")


def test_a_pack_sets_the_sampler_and_flags_override_it(bench, monkeypatch):
    monkeypatch.setenv("HIVE_KEY", "secret-key-1234")
    configure(
        bench,
        f'[models.ship]\nmodel = "openai:big"\nbase_url = "{bench.server.url}"\n'
        'api_key_env = "HIVE_KEY"\ntemperature = 0.4\ntop_k = 7\nmax_tokens = 50\n',
        encoding="utf-8-sig",
    )

    bench.run("test", bench.card, "--model", "ship", "--repeats", 1, "--temperature", 0)

    sent = bench.server.requests[0]
    assert [sent[name] for name in ("model", "temperature", "top_k", "max_tokens")] == [
        *("big", 0, 7, 50)
    ]
    assert bench.server.calls[-1][2]["Authorization"] == "Bearer secret-key-1234"


def test_an_app_profile_builds_on_a_layout(bench):
    configure(bench, '[apps.ours]\nlayout = "sillytavern"\nmain_prompt = "Be {{char}} for us."\n')

    shown = bench.json("prompt", bench.card, "--app", "ours")

    assert shown["messages"][0] == {"role": "system", "content": "Be Mabel for us."}
    assert "beekeeper" in prompt_text(shown)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[models.a]\nmodel = openai:x\n", "line 2"),
        ('[model.a]\nmodel = "openai:x"\n', "Did you mean 'models'?"),
        ('[models.a]\nmodel = "openai:x"\ntemprature = 1\n', "Did you mean 'temperature'?"),
        ('[models.a]\nmodel = "openai:x"\ntop_p = 7\n', "[models.a]: 'top_p'"),
        ("[models.a]\ntop_k = 7\n", "'model'"),
        ('[models.a]\nmodel = "openai:x"\napi_key = "sk-secret"\n', "api_key_env"),
        ('[models.a]\nmodel = "openai:x"\napi_key_env = "sk-secret"\n', "never the key itself"),
        ('[apps.a]\nlayout = "tavern"\n', "[apps.a]: 'layout'"),
        ("[apps.a]\nlore_scan_depth = -1\n", "lore_scan_depth"),
        ("version = 2\n", "upgrade"),
    ],
)
def test_a_broken_file_gets_its_place_and_a_fix(bench, text, message):
    configure(bench, text)

    errors = bench.run("prompt", bench.card, exit_code=2).stderr

    assert "offbook.toml" in errors
    assert message in errors
    assert "sk-secret" not in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--repeats", 0], "--repeats cannot be 0"),
        (["--depths", "0,ten"], "0,10,40"),
        (["--depths", "-1"], "--depths cannot be -1"),
        (["--depths", "99999"], "--depths cannot be 99999"),
        (["--temperature", "nan"], "--temperature"),
        (["--repeats", 100_000, "--depths", "0,1,2,3,4,5"], "limit is 1,000,000"),
        (["--probe", "adress"], "Did you mean 'address'?"),
        (["--app", "silly-tavern"], "Did you mean 'sillytavern'?"),
        (["--model", "llama3"], "ollama:llama3"),
        (["--model", "hf:any/thing"], "--base-url is for a server"),
        (["--model", "carrier:pigeon"], "openai:NAME"),
        (["--greeting", 4], "greeting"),
        (["--suite", "missing.yaml"], "missing.yaml"),
        (["--html", "nowhere/report.html"], "a folder that exists"),
    ],
)
def test_a_bad_option_is_refused_before_any_request(bench, arguments, message):
    result = bench.run("test", bench.card, *bench.model, *arguments, exit_code=2)

    assert message in result.stderr
    assert bench.server.requests == []
