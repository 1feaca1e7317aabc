"""Results fit, and say so when they were cut."""

from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf.assistant.bounds import MOST_CHARACTERS, as_text, bounded

TEXTS = st.builds(
    lambda text, times: text * times, st.sampled_from(["a", "é\n", "\0"]), st.sampled_from([1, 300, 30_000])
)
LISTS = st.builds(
    lambda item, times: [{"text": item, "n": [1] * times}] * times, TEXTS, st.sampled_from([0, 3, 250])
)


@settings(max_examples=15)
@given(st.dictionaries(st.sampled_from("abc"), TEXTS | LISTS))
def test_every_result_fits_and_none_is_cut_in_silence(document):
    result = bounded(document)
    assert len(as_text(result)) <= MOST_CHARACTERS
    assert result == document or result["truncated"]
    assert document.keys() <= result.keys()


def test_a_cut_names_its_place_and_size():
    result = bounded({"clusters": [{"members": list(range(9))}], "name": "\udcff"}, 4)
    assert result["clusters"] == [{"members": [0, 1, 2, 3]}]
    assert result["truncated"] == {"clusters[].members": {"shown": 4, "total": 9}}
    assert result["name"] == "?"
    assert bounded(result, 2)["truncated"] == {"clusters[].members": {"shown": 2, "total": 9}}
