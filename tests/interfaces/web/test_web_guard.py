"""Who is answered, and what never leaves the server."""

import json
import re
import socket
import unicodedata

import pytest

from graphify.agent.learnings.state import Evidence, LearningsState, ProjectLearnings, Proposal, write_state
from graphify.interfaces.web.guard import MAX_BODY

NOTES = {"Otter.md": "The otter eats fish near the [[River]].", "River.md": "It runs north."}
SECRET = "---\ntype: fact\nid: m1\n---\nThe otter hides zanzibar in the [[River]]. #zanzibar\n\n- [ ] Find zanzibar\n"


def test_every_described_route_needs_the_token(serving):
    client = serving(NOTES)
    token = client.headers.pop("Authorization").removeprefix("Bearer ")
    described = client.get("/openapi.json").json()["paths"]
    assert "/api/recall" in described
    for path, methods in described.items():
        for method, operation in methods.items():
            assert operation["security"] == [{"HTTPBearer": []}]
            for given in ("", "Bearer", f"Bearer {token}x", f"Bearer {token[:-1]}", f"Basic {token}", "Bearer é"):
                response = client.request(
                    method, path, headers={"Authorization": given.encode()}, params={"token": token}
                )
                assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert client.get("/api/health", headers={"Authorization": f"bearer {token}"}).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "site.invalid:8765"}, 403),
        ({"Host": "127.0.0.1.site.invalid"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://site.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_must_be_ours(serving, headers, status):
    client = serving(NOTES)
    for path in ("/", "/openapi.json", "/api/health"):
        response = client.get(path, headers=headers)
        assert response.status_code == status
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert not [name for name in response.headers if name.startswith("access-control")]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_has_a_limit(serving, chunked):
    client = serving(NOTES)
    for size, status, key in ((MAX_BODY, 200, "hits"), (MAX_BODY + 1, 413, "detail")):
        body = b'{"query": "otter"}'.ljust(size)
        content = iter([body[:100], body[100:]]) if chunked else body
        response = client.post("/api/recall", content=content, headers={"Content-Type": "application/json"})
        assert (response.status_code, list(response.json())) == (status, [key])


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"{", "JSON"),
        (b"\xff\xfe\xfd", "body"),
        (b"[]", "body"),
        (b'{"query": " "}', "query"),
        (b'{"query": "\\ud800"}', "query"),
        (b'{"query": "a", "k": 0}', "body.k"),
        (b'{"query": "a", "projekt": "x"}', "projekt"),
    ],
)
def test_a_bad_body_gets_one_line_of_json(serving, body, named):
    response = serving(NOTES).post("/api/recall", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)
    assert named in response.json()["detail"]


def test_failures_are_json_without_a_traceback(serving, monkeypatch, caplog):
    client = serving(NOTES | {".graphify/config.toml": "max_file_mb ="})
    assert "config.toml" in client.get("/api/tasks").json()["detail"]
    assert [client.get(path).json() for path in ("/docs", "/Otter.md")] == [{"detail": "Not Found"}] * 2
    monkeypatch.setattr("graphify.automation.mission_control.turns.read_index", lambda *_: 1 / 0)
    response = client.get("/api/tasks")
    assert (response.status_code, response.json()) == (500, {"detail": "the server failed; its terminal says why"})
    assert "ZeroDivisionError" in caplog.text


def test_nothing_from_outside_the_vault_is_served(serving, make_vault, tmp_path):
    elsewhere = make_vault({"Far.md": SECRET, "deep/Deep.md": SECRET}, "elsewhere").root
    joined = make_vault({"README.md": SECRET, "code.py": 'def zanzibar():\n    """An otter."""\n'}, "joined").root
    hidden = dict.fromkeys(
        (".trash/Old.md", ".env", "credentials.json", "team-secrets/Keys.md", "00-INBOX/Ignored.md"), SECRET
    )
    private = {"00-INBOX/Private.md": SECRET.replace("id: m1", "private: true"), ".graphifyignore": "Ignored.md"}
    client = serving(NOTES | hidden | private)
    root = client.vault.root
    links = {"00-INBOX/Far.md": elsewhere / "Far.md", "00-INBOX/far": elsewhere / "deep", "Env.md": root / ".env"}
    links |= {"Alias.md": root / "00-INBOX/Ignored.md", "Stream.md": root / "River.md"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    client.vault.build(tmp_path / "out", formats=["json"], attachments=True, join=[joined])
    reached = {hit.path for hit in client.vault.recall("zanzibar", graph=False)}
    assert reached >= {"00-INBOX/Far.md", "00-INBOX/far/Deep.md", "joined/README.md"}

    hits = client.post("/api/recall", json={"query": "otter zanzibar"})
    assert {hit["path"] for hit in hits.json()["hits"]} <= {*NOTES, "Stream.md"}
    answer = client.post("/api/ask", json={"question": "What does the otter hide?"})
    graph = client.get("/api/graph")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', graph.text)[1])
    assert {node[0] for node in data["nodes"]} == {*NOTES, "Stream.md"}
    related = client.get("/api/related?path=Otter.md")
    assert {hit["path"] for hit in related.json()["hits"]} <= {*NOTES, "Stream.md"}
    for response in (hits, answer, related, client.get("/api/memories"), client.get("/api/tasks?all=true")):
        assert response.status_code == 200
        assert "zanzibar" not in response.text
    assert "otter hides" not in graph.text

    refused = [*reached, *hidden, *private, "../elsewhere/Far.md", str(elsewhere / "Far.md"), "a/../Otter.md", "\0", ""]
    for path in refused:
        for route in ("/api/note", "/api/related"):
            response = client.get(route, params={"path": path})
            assert (response.status_code, response.json()["detail"]) == (404, f"{path}: is not a note that can be read")
    assert client.get("/api/note?path=Stream.md").json()["text"] == NOTES["River.md"]


def test_a_name_from_a_mac_is_inside(serving):
    client = serving({unicodedata.normalize("NFD", "Țări/Café.md"): "\ufeffStrong\r\ncoffee"})
    (hit,) = client.post("/api/recall", json={"query": "coffee"}).json()["hits"]
    assert client.get("/api/note", params={"path": hit["path"]}).json()["text"] == "Strong\ncoffee"


def test_the_command_says_what_stops_it(make_vault, cli, monkeypatch):
    monkeypatch.setenv("GRAPHIFY_VAULT", str(make_vault(NOTES).root))
    with socket.create_server(("127.0.0.1", 0)) as ours:
        port = ours.getsockname()[1]
        assert cli("serve", "--port", port) == (1, "", f"error: port {port} is in use; choose another with --port\n")
    assert cli("serve", "--port", "70000").status == 2
    monkeypatch.setenv("GRAPHIFY_SERVE_TOKEN", "short")
    assert "at least 16" in cli("serve").err
    monkeypatch.setattr("graphify.interfaces.cli.serve.find_spec", lambda _: None)
    assert "'.[serve]'" in cli("serve").err


@pytest.mark.parametrize("kind", ["private", "linked", "joined"])
def test_no_name_of_a_withheld_note_is_served(serving, make_vault, tmp_path, kind):
    text = "---\nsupersedes: '[[Otter]]'\n---\nThe otter. [[Otter]] [[River]] [[Bank]]"
    notes = {"Otter.md": "An otter swims. [[Zanzibar]]", "River.md": "Wet. [[Zanzibar]]", "Bank.md": "[[Zanzibar]]"}
    client = serving(notes | {f"Other {number}.md": "Nothing." for number in range(20)})
    root, elsewhere = client.vault.root, make_vault({"Zanzibar.md": text}, "elsewhere").root
    if kind == "private":
        (root / "Zanzibar.md").write_text(text.replace("---\n", "---\nprivate: true\n", 1))
    elif kind == "linked":
        (root / "Zanzibar.md").symlink_to(elsewhere / "Zanzibar.md")
    else:
        client.vault.build(tmp_path / "out", formats=["json"], join=[elsewhere])

    hits = client.post("/api/recall", json={"query": "otter"}).json()["hits"]
    assert "Otter.md" in [hit["path"] for hit in hits]
    assert "Zanzibar.md" not in str([(hit["via"], hit["superseded_by"]) for hit in hits])
    assert all(hit["via"][-1] == hit["path"] for hit in hits)
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', client.get("/api/graph").text)[1])
    assert kind != "linked" or "Zanzibar" not in str(data["communities"])  # else it is a link in a served note


def test_a_proposal_made_of_an_outside_note_is_not_served(serving, make_vault):
    client = serving(NOTES)
    (client.vault.root / "Far.md").symlink_to(make_vault({"Far.md": SECRET}, "elsewhere").root / "Far.md")
    proposals = [
        Proposal(key * 6, "faq", "otter", "It says so.", "2024", evidence=[Evidence("So.", path)], subject=key)
        for key, path in (("a", "Far.md"), ("b", "River.md"))
    ]
    write_state(client.vault.root, LearningsState({"global": ProjectLearnings(proposals=proposals)}))
    assert [one["id"] for one in client.get("/api/proposals").json()["proposals"]] == ["bbbbbb"]
