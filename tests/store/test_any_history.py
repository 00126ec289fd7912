import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.store.stand_in import Project, StandIn, sections

NAMES = st.sampled_from(["a.md", "b.md", "c.txt", "sub/a.md", "sub/deep/d.md", "sub.md"])
TOPICS = ["apples", "lemons", "pears", "plums"]
TEXTS = st.lists(st.sampled_from(TOPICS), max_size=3).map(lambda topics: sections(*topics))
STEPS = st.one_of(
    st.tuples(st.just("write"), NAMES, TEXTS | st.just(bytes(range(256)))),
    st.tuples(st.just("rename"), NAMES, NAMES),
    st.tuples(st.just("delete"), NAMES, st.none()),
)


def take(project, action, name, argument):
    file = project.docs / name
    if action == "write":
        project.write(name, argument)
    elif action == "delete":
        file.unlink(missing_ok=True)
    elif file.exists():
        (project.docs / argument).parent.mkdir(parents=True, exist_ok=True)
        file.replace(project.docs / argument)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.lists(st.lists(STEPS, min_size=1, max_size=4), min_size=1, max_size=5), st.booleans())
def test_any_history_of_changes_gives_what_a_fresh_index_gives(rounds, subfolder_first):
    with tempfile.TemporaryDirectory() as root, pytest.MonkeyPatch.context() as patch:
        StandIn().install(patch)
        project, fresh = Project(Path(root)), Project(Path(root), "fresh")
        project.write("sub/always.txt", "always here")
        for name, topic in zip(("a.md", "b.md", "sub/a.md"), TOPICS, strict=False):
            project.write(name, sections(topic))
        project.sync(project.docs / ("sub" if subfolder_first else ""))
        for steps in rounds:
            for step in steps:
                take(project, *step)
            summary = project.sync(text_only=len(steps) % 2 == 1)
        project.refresh()
        expected = fresh.sync()
        assert project.contents() == fresh.contents()
        assert (summary.passages, summary.skipped) == (expected.passages, expected.skipped)
        vectors = "SELECT digest, vector FROM vectors ORDER BY digest"
        assert project.sql(vectors) == fresh.sql(vectors)
        for words in (*TOPICS, "sub"):
            assert project.holding(words) == fresh.holding(words)
