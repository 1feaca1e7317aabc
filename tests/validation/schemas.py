"""A schema with every kind of rule, and notes that keep and break each."""

ONTOLOGY = r"""
version: 1
extends: shipped
fields:
  rating: {kind: number, min: 1, max: 7}
node_types:
  person: {match: {folder: People}}
  place: {match: {tag: place}}
  book:
    match: [{field: {categories: Books}}, {folder: Library, tag: book}]
    broader: schema:Book
    fields:
      author: {kind: link, to: person, required: true, many: true, ordered: true, equivalent: schema:author}
      status: {values: [reading, read]}
      isbn: {kind: text, unique: true, pattern: "^[0-9X-]+$", broader: schema:isbn}
      pages: {kind: integer, min: 1, severity: warn}
      stars: {values: [1, 2, 3]}
      owned: boolean
      finished: {kind: date, min: 1990-01-01, aliases: [done]}
      lent: {kind: datetime, max: 2030-12-31}
      length: {kind: duration, max: 10h}
      home: url
      summary: {language: de}
      shelf: {kind: link, pattern: "^Shelf [0-9]$"}
      sequel: {kind: link, exists: true}
  novel:
    parents: [book]
    fields:
      rating: {min: 2}
  rfc:
    match: {has: rfc}
    closed: true
    fields:
      rfc: {kind: integer, unique: true}
      title: {kind: text, required: true}
      tags: {values: [net, mail]}
      updates: {kind: link, by: rfc, split: ",", exists: true}
      contacts:
        many: true
        closed: true
        fields:
          email: {kind: text, required: true}
          rfc: integer
"""


def note(*lines, body=""):
    return "\n".join(["---", *lines, "---", body])


def book(*lines, body=""):
    """Its own lines start at line 4."""
    return note('categories: ["[[Books]]"]', 'author: "[[Ann]]"', *lines, body=body)


def rfc(number, *lines):
    return note(f"rfc: {number}", "title: A title", *lines)


GOOD = {
    "edge-ontology.yaml": ONTOLOGY,
    "People/Ann.md": "",
    "People/Old/Bo.md": "",
    "Paris.md": "#place/city",
    "Full.md": book(
        *("status: [read]", "isbn: 0441013597", 'pages: "412"', "stars: 2.0", "owned: yes", "rating: 4.50"),
        *("done: 4 March 2021", "lent: 2030-12-31 23:00", "length: 1h 30m", "home: https://example.org/a|b"),
        *("summary: >\n  Wüste", 'shelf: "[[Hall/Shelf 1|top]]"', 'sequel: "[[Inline]]"'),
    ),
    "Inline.md": "categories:: [[Books]]\nauthor:: [[Bo]], [[Not written]]\nstatus:: [[Read]]\npages:: 12\n",
    "Library/Tagged.md": note(
        "tags: book", 'author: "[[Ann]]"', "status:", "rating: ''", 'finished: "[[2021-03-04]]"'
    ),
    "Not a book.md": note("tags: book", "isbn: 0441013597", "status: anything"),
    "RFC 1.md": rfc(1, "tags: net mail"),
    "RFC 2.md": rfc(2, "updates: 0001", "contacts: [{email: a, rfc: 1}, {email: b, rfc: 1}]"),
}

FAULTS = [
    (note("categories: books"), "KG600", 2, 'The required field "author" is missing.'),
    (note("type: Novel", "author: []"), "KG600", 2, 'The required field "author" is missing.'),
    (note("rfc: 7"), "KG600", 2, 'The required field "title" is missing.'),
    (
        rfc(7, "contacts:", "- email: a", "- rfc: 1"),
        "KG600",
        6,
        'The required field "contacts.email" is missing.',
    ),
    (note("rating: high"), "KG601", 2, '"rating" is of the wrong kind: "high". Expected a number.'),
    (book("pages: 4.5"), "KG601", 4, '"pages" is of the wrong kind: "4.5". Expected a whole number.'),
    (book("owned: maybe"), "KG601", 4, '"owned" is of the wrong kind: "maybe". Expected true or false.'),
    (
        book("finished: 2021-02-30"),
        "KG601",
        4,
        '"finished" is of the wrong kind: "2021-02-30". Expected a date.',
    ),
    (book("lent: soon"), "KG601", 4, '"lent" is of the wrong kind: "soon". Expected a date and time.'),
    (book("length: 1:30"), "KG601", 4, '"length" is of the wrong kind: "1:30". Expected a duration.'),
    (book("home: example.org"), "KG601", 4, '"home" is of the wrong kind: "example.org". Expected a URL.'),
    (book("sequel: Dune"), "KG601", 4, '"sequel" is of the wrong kind: "Dune". Expected a link.'),
    (book("isbn: {a: 1}"), "KG601", 4, '"isbn" is of the wrong kind: "{"a": "1"}". Expected text.'),
    (rfc(7, "contacts: Ann"), "KG601", 4, '"contacts" is of the wrong kind: "Ann". Expected a mapping.'),
    (
        book(body="\npages:: many"),
        "KG601",
        6,
        '"pages" is of the wrong kind: "many". Expected a whole number.',
    ),
    (
        book("status: raeding"),
        *("KG602", 4),
        '"status" is not one of its values: "raeding". Expected "reading" or "read". Did you mean "reading"?',
    ),
    (book("stars: 4"), "KG602", 4, '"stars" is not one of its values: "4". Expected "1", "2" or "3".'),
    (
        book('status: "[[Paris]]"'),
        "KG602",
        4,
        '"status" is not one of its values: "Paris". Expected "reading" or "read".',
    ),
    (
        rfc(7, "tags:", "- net", "- web"),
        "KG602",
        6,
        '"tags" is not one of its values: "web". Expected "net" or "mail".',
    ),
    (book("rating: 7.50"), "KG603", 4, '"rating" is out of range: "7.5". Expected 1 to 7.'),
    (book("type: novel", "rating: 1"), "KG603", 5, '"rating" is out of range: "1". Expected 2 to 7.'),
    (
        book("done: 1989/12/31"),
        "KG603",
        4,
        '"finished" is out of range: "1989-12-31". Expected at least 1990-01-01.',
    ),
    (
        book("lent: 2031-01-01"),
        "KG603",
        4,
        '"lent" is out of range: "2031-01-01T00:00:00". Expected at most 2030-12-31.',
    ),
    (book("length: 601 min"), "KG603", 4, '"length" is out of range: "PT10H1M". Expected at most 10h.'),
    (
        book('shelf: "[[Ann]]"'),
        "KG603",
        4,
        '"shelf" does not fit its pattern: "Ann". Expected ^Shelf [0-9]$.',
    ),
    (
        book("done: 01.06.1995 or so"),
        "KG601",
        4,
        '"finished" is of the wrong kind: "01.06.1995 or so". Expected a date.',
    ),
    (book("isbn: none"), "KG603", 4, '"isbn" does not fit its pattern: "none". Expected ^[0-9X-]+$.'),
    (
        book("status: [read, reading]"),
        "KG604",
        4,
        '"status" has too many values: "read", "reading". Expected one.',
    ),
    (book("pages: 1", body="pages:: 2"), "KG604", 6, '"pages" has too many values: "1", "2". Expected one.'),
    (
        note("categories: Books", "author:", '- "[[Ann]]"', '- "[[Paris]]"'),
        *("KG605", 5),
        '"author" links to a note of the wrong type: "Paris". Expected the type person.',
    ),
    (book('sequel: "[[Inlne]]"'), "KG605", 4, '"sequel" links to no note: "Inlne". Did you mean "Inline"?'),
    (rfc(7, "updates: 1, 99"), "KG605", 4, '"updates" links to no note: "99".'),
    (rfc(7, "colour: red"), "KG607", 4, 'A key is not declared: "colour".'),
    (rfc(7, "contacts: {email: a, fax: 1}"), "KG607", 4, 'A key is not declared: "contacts.fax".'),
    (
        book("Status: read"),
        "KG608",
        4,
        'A key is a near miss of a declared one: "Status". Expected "status".',
    ),
    (
        book(body="ratng:: 3"),
        "KG608",
        5,
        'A key is a near miss of a declared one: "ratng". Expected "rating".',
    ),
    (
        book("finished: 01.06.1995"),
        *("KG609", 4),
        'A date has its day and month either way round: "01.06.1995". Expected "1995-01-06" or "1995-06-01".',
    ),
]

FAULTY = GOOD | {
    f"Fault {number}.md": text.replace("rfc: 7", f"rfc: {100 + number}")
    for number, (text, *_) in enumerate(FAULTS)
}
