"""Search in each language that Snowball has, in vaults of one language and of several."""

import json
import tempfile
from pathlib import Path

import pytest
import Stemmer
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base.stopwords import FUNCTION_WORDS
from kg2rdf.search import feedback, identifying, index, search
from kg2rdf.search.searching import first_results, hits_of
from kg2rdf.search.stemming import CODES, stems
from kg2rdf.search.words import located, prepared, query_words
from tests.support import shared, write_files

# Model-written: a sentence, and another form of one of its words.
SENTENCES = {
    "arabic": ("قرأ الطلاب الكتب في المكتبة", "مكتبة"),
    "armenian": ("Երեխաները խաղում են քաղաքներում", "քաղաքների"),
    "basque": ("Haurrak etxeetan jolasten dira", "etxeak"),
    "catalan": ("Els nens parlaven a les places del poble", "parlar"),
    "czech": ("Děti si hrají s knihami na zahradě", "kniha"),
    "danish": ("Børnene leger mellem husene i byen", "huset"),
    "dutch": ("De kinderen spelen tussen de bomen", "boom"),
    "english": ("The children were running home", "runs"),
    "esperanto": ("La infanoj legas librojn en la ĝardeno", "libro"),
    "estonian": ("Lapsed mängivad raamatutega aias", "raamatud"),
    "finnish": ("Lapset leikkivät vanhassa talossa", "talo"),
    "french": ("Les enfants regardent les chevaux", "cheval"),
    "german": ("Die Häuser stehen am Fluss", "Haus"),
    "greek": ("Τα παιδιά μιλούν με τους ανθρώπους", "άνθρωπος"),
    "hindi": ("बच्चे किताबें पढ़ रहे हैं", "किताबों"),
    "hungarian": ("A gyerekek a házakban játszanak", "ház"),
    "indonesian": ("Anak itu sedang membaca buku di rumah", "dibaca"),
    "irish": ("Tá na páistí ina suí ar an mbád", "bád"),
    "italian": ("I bambini giocano con i gatti", "gatto"),
    "lithuanian": ("Vaikai žaidžia senuose namuose", "namas"),
    "nepali": ("केटाकेटीहरू घरहरूमा खेल्छन्", "घरको"),
    "norwegian": ("Barna leker mellom båtene ved sjøen", "båt"),
    "persian": ("بچه‌ها کتاب‌ها را در خانه می‌خوانند", "کتاب"),
    "polish": ("Dzieci bawią się z kotami w ogrodzie", "kot"),
    "portuguese": ("As crianças falaram com os vizinhos", "falar"),
    "romanian": ("Copiii se joacă în fața caselor", "casa"),
    "russian": ("Мы говорили о керамике", "керамика"),
    "serbian": ("Deca se igraju sa knjigama u dvorištu", "knjiga"),
    "sesotho": ("Batho ba bala dibuka sekolong", "motho"),
    "spanish": ("Los niños hablaron con los vecinos", "hablar"),
    "swedish": ("Barnen leker mellan bilarna på gatan", "bil"),
    "tamil": ("குழந்தைகள் புத்தகங்களை படிக்கிறார்கள்", "புத்தகம்"),
    "turkish": ("Çocuklar bahçede kitapları okuyor", "kitap"),
    "yiddish": ("די קינדער שפּילן אין גאָרטן", "קינד"),
}
ENGLISH = "The kiln was fired in the morning, and it is to be opened when they have had their lunch."
GERMAN = "Der Ofen war am Morgen noch heiß, und wir haben die Schalen mit einer Zange aus dem Feuer geholt."


@pytest.fixture
def exact():
    """The notes that have a form of a word. One that has only a word that starts alike does not count."""
    return lambda vault, words: [path for path, _ in hits_of(vault, words)]


def test_every_language_of_snowball_is_covered():
    assert set(SENTENCES) == set(CODES) == set(FUNCTION_WORDS)
    assert set(CODES) <= set(Stemmer.algorithms())
    assert all(query_words(word) == [word] for words in FUNCTION_WORDS.values() for word in words)


@pytest.mark.parametrize("others", [0, 12])
@pytest.mark.parametrize("language", SENTENCES)
def test_one_sentence_is_enough_alone_or_among_english_notes(vault_of, exact, language, others):
    sentence, word = SENTENCES[language]
    english = {f"{number}.md": ENGLISH for number in range(others)}
    vault = vault_of({"Hit.md": f"\n\n{sentence}", **english}, cache=False)
    assert exact(vault, word) == ["Hit.md"]
    [hit] = search(vault, word)
    assert (hit.line, hit.snippet) == (3, sentence)


def test_all_languages_in_one_vault(vault_of, exact):
    vault = vault_of({f"{name}.md": sentence for name, (sentence, _) in SENTENCES.items()}, cache=False)
    assert [name for name, (_, word) in SENTENCES.items() if f"{name}.md" not in exact(vault, word)] == []


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Мы пили чай из новой чашки", "новый"),
        ("Он идёт мимо зелёных ёлок", "зеленый"),
        ("Мы говорили о кера́мике", "керамика"),
        ("Деца се играју са књигама у дворишту", "knjiga"),
        ("ÇOCUKLAR KİTAPLARINI OKUYOR", "kitap"),
        ("Işıkları akşam erken söndürdük", "ışık"),
        ("Çocuklar bahçede kitapları okuyor", "cocuk"),
        ("Die Häuser stehen am Fluss", "Haeuser"),
        ("Die Ha\u0308user stehen am Fluss", "Hauses"),
        ("Lapset leikkivät kylässä", "kylä"),
        ("Nous avons parlé de l’école", "écoles"),
        ("Der Server hat die Meetings nicht gespeichert", "meeting"),
    ],
)
def test_accents_and_capitals_do_not_hide_an_ending(vault_of, exact, text, word):
    assert exact(vault_of({"a.md": text}, cache=False), word) == ["a.md"]


def test_a_note_is_stemmed_in_its_own_language_only(vault_of, exact):
    vault = vault_of({"en.md": f"{ENGLISH} A corner.", "de.md": f"{GERMAN} Die Kinder."})
    assert (exact(vault, "kind"), exact(vault, "corn")) == (["de.md"], [])


def test_a_function_word_of_one_language_is_a_word_in_another(vault_of, paths):
    vault = vault_of({"en.md": f"{ENGLISH} The war.", "de.md": GERMAN, "de2.md": f"{GERMAN} Ein Krieg."})
    assert paths(vault, "war zebra") == ["en.md"]
    assert paths(vault, "der Krieg") == ["de2.md"]
    assert sorted(paths(vault, "der")) == ["de.md", "de2.md"]


def test_english_function_words_count_in_a_vault_without_english(vault_of, paths):
    text = "Vi har været i en {}, og det var der, at jeg blev til den, som jeg er, efter hvad de siger."
    vault = vault_of({"a.md": text.format("skov"), "b.md": text.format("by")})
    assert paths(vault, "hvilken by")[0] == "b.md"


def test_a_note_too_short_to_tell_has_the_language_of_its_vault(vault_of, exact):
    assert exact(vault_of({"a.md": GERMAN, "Kinder.md": ""}), "Kindern") == ["Kinder.md"]


def test_a_compound_is_found_after_the_word_itself(vault_of, paths, exact):
    vault = vault_of(
        {"a.md": f"{GERMAN}\nDie Salzglasuren.", "b.md": f"{GERMAN} Die Glasuren.", "c.md": GERMAN}
    )
    assert paths(vault, "Glasur") == ["b.md", "a.md"]
    assert search(vault, "Glasur").results[1].line == 2
    assert exact(vault, "Glasur") == ["b.md"]
    assert paths(vault, "Ascheglasur") == ["b.md"]


def test_english_words_that_start_alike_stay_apart(vault_of, paths):
    vault = vault_of({"a.md": f"{ENGLISH} Transformers.", "b.md": "transformer les données", "c.md": ENGLISH})
    assert "a.md" not in paths(vault, "transport")


def test_feedback_holds_for_other_forms_of_the_query(vault_of, paths):
    vault = vault_of({"a.md": "Мы говорили о керамике", "b.md": "Вчера мы долго говорили о керамике"})
    feedback(vault, "что о керамике", "b.md", success=True)
    assert paths(vault, "керамика") == ["b.md", "a.md"]


@pytest.mark.parametrize("value", ['"german"', '"de-AT"', '["French", "de"]'])
def test_the_setting_overrides_what_is_found(vault_of, exact, value, monkeypatch):
    vault = vault_of({"a.md": f"{ENGLISH} Kinder."})
    assert exact(vault, "Kindern") == []
    monkeypatch.setattr(identifying, "_model", None)
    write_files(vault.root, {"kg2rdf.toml": f"[search]\nlanguage = {value}", "b.md": "zwei Wörter"})
    assert exact(vault, "Kindern") == ["a.md"]


def test_an_unknown_language_is_an_error_at_its_line(vault_of):
    with pytest.raises(Kg2rdfError, match=r'kg2rdf\.toml:2: .*Did you mean "german"'):
        search(vault_of({"kg2rdf.toml": '[search]\nlanguage = "germen"'}), "x")


def test_an_edit_does_not_load_the_model_for_other_notes(vault_of, paths, monkeypatch):
    vault = vault_of({"a.md": ENGLISH, "b.md": GERMAN, "c.md": "Lapset leikkivät talossa"})
    index(vault)
    monkeypatch.setattr(identifying, "_model", None)
    write_files(vault.root, {"a.md": f"{ENGLISH} Again."})
    assert paths(vault, "talo") == ["c.md"]


PIECES = [
    ENGLISH,
    GERMAN,
    "Kinder",
    "Hauser",
    "Salzglasur",
    *(SENTENCES[n][0] for n in ("german", "russian", "finnish")),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=2).map(" ".join)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.none() | TEXTS), min_size=3, max_size=10))
def test_an_index_whose_languages_changed_answers_as_a_new_one_does(edits):
    with tempfile.TemporaryDirectory() as folder:
        vault = Vault(
            write_files(Path(folder), {f"{n}.md": ENGLISH for n in range(len(edits) % 2 * 10)}), cache=False
        )
        for name, text in edits:
            file = Path(folder, f"{name}.md")
            file.unlink(missing_ok=True) if text is None else file.write_text(text, encoding="utf-8")
            index(vault)
        fresh = Vault(folder, cache=False)
        for words in ("das Haus war", "hauser kind", "glasur", "керамика talo", "Kinter"):
            assert search(vault, words, explain=True) == search(fresh, words, explain=True)


@settings(max_examples=60)
@given(st.text(max_size=12) | st.text("aäİıß猫犬«»’-\u0301\u200c\xadм ½ﬁ", max_size=12))
def test_notes_queries_and_snippets_agree_on_words(text):
    held = prepared(text).split()
    assert set(query_words(text)) <= set(held)
    assert all(at < len(text) for at, _ in located(text))
    for language in CODES:
        assert len(stems(language, held)) == len(held)


@pytest.mark.parametrize(("code", "floor"), [("de", 0.93), ("ru", 0.94)])
def test_mean_reciprocal_rank_on_xquad(vault_of, code, floor):
    lines = shared("data", "xquad", f"{code}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = {f"{number}.md": json.loads(line) for number, line in enumerate(lines)}
    vault = vault_of({path: row["text"] for path, row in rows.items()}, cache=False)
    found, _ = first_results(vault, [row["question"] for row in rows.values()])
    ranks = [1 / (paths.index(path) + 1) for path, paths in zip(rows, found, strict=True) if path in paths]
    assert sum(ranks) / len(rows) >= floor


CODE = "for item in items:\n    if item is not None:  # this is the end of it\n        return item"


@pytest.mark.parametrize(
    "english",
    [
        f"```python\n{CODE}\n```",
        "`for x in y if x is z`, `as a or b`",
        "https://example.com/how-to-do-this-in-the-cloud",
    ],
)
@pytest.mark.parametrize("language", ["dutch", "finnish", "french", "german", "spanish", "swedish"])
def test_code_and_addresses_do_not_make_a_note_english(vault_of, exact, language, english):
    sentence, word = SENTENCES[language]
    assert exact(vault_of({"a.md": f"{english}\n\n{sentence}"}, cache=False), word) == ["a.md"]


def test_prose_in_a_code_block_still_shows_its_language(vault_of, exact):
    notes = {"a.md": f"```\n{GERMAN} Die Kinder spielen bei uns. {ENGLISH}\n```", "b.md": ENGLISH}
    assert exact(vault_of(notes, cache=False), "Kindern") == ["a.md"]


def test_foreign_names_take_no_word_from_an_english_query(vault_of, paths):
    people = ["Hans Müller, Berlin", "Jürgen Schmidt, München, hat maker", "Anna Weber, Köln, war reporter"]
    vault = vault_of({f"{number}.md": text for number, text in enumerate(people)}, cache=False)
    assert (paths(vault, "straw hat"), paths(vault, "war photos")) == (["1.md"], ["2.md"])


def test_short_notes_show_their_function_words_together(vault_of, paths):
    texts = ["Der Krieg ist vorbei", "Der Hund und die Katze", "Wir fahren mit dem Zug"]
    vault = vault_of({f"{number}.md": text for number, text in enumerate(texts)}, cache=False)
    assert paths(vault, "der Krieg") == ["0.md"]
