"""What each reader makes of a source, with no model."""

import re
from textwrap import dedent

import pytest
from transcripts import CUES, STYLES, TURNS, written

from spacy_coref_rank.core.spans import Turn
from spacy_coref_rank.readers.formats import FORMATS, format_by_name, read_source
from spacy_coref_rank.readers.guess import guess_format
from spacy_coref_rank.readers.labels import find_labels
from spacy_coref_rank.readers.plain import read_plain

CONVERSATION = written("{name}: {said}\n\n").strip()


def prose(source, format):
    return read_source(source, format).prose


def turns(text):
    return [(turn.speaker, text.prose[turn.start : turn.end]) for turn in text.turns]


def editable(source, format, words):
    text = read_source(source, format)
    start = text.prose.rindex(words)
    return text.is_editable(start, start + len(words))


def test_plain_text_gets_regular_spacing_and_maps_back():
    source = "\ufeff  Nora\xa0bought\r\na  lamp.\r\n \r\n\r\nShe left. "
    text = read_source(source, "text")
    assert text.prose == "Nora bought a lamp.\n\nShe left."
    assert source[slice(*text.to_source(5, 18))] == "bought\r\na  lamp"
    assert text.to_prose(source.index("She"), len(source)) == (21, 30)


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_source_has_no_prose(format):
    assert prose("", format) == prose(" \n", format) == ""


def test_formats_by_name():
    assert [format_by_name(name) for name in ("a.MD", "b.htm", "c.log")] == [
        "markdown",
        "html",
        "text",
    ]
    with pytest.raises(ValueError, match="'pdf'; it is one of 'text', 'markdown'"):
        read_source("", "pdf")


def test_a_rule_is_one_sign_and_a_blob_is_opaque():
    text = read_source("Title\n" + "=" * 15_000 + "\nSee " + "(a)" * 50, "text")
    assert text.prose.startswith("Title\n\n=\n\nSee (a)") and text.to_source(7, 8) == (6, 15_006)
    assert text.opaque_runs(0, len(text.prose)) == [(14, 164)]


@pytest.mark.parametrize("address", ["https://a.org/it", "www.a.org/it", "it@a.org"])
def test_an_address_is_never_edited(address):
    assert not editable(f"See {address}.", "text", "it")
    assert editable(f"See {address} for it.", "text", "it")


@pytest.mark.parametrize(
    ("style", "format"),
    [(style, "text") for style in STYLES]
    + [(style, "markdown") for style in STYLES if "<" not in STYLES[style]],
)
def test_every_style_of_label_reads_alike(style, format):
    source = written(STYLES[style])
    text = read_source(source, format)
    assert text.prose == CONVERSATION
    assert turns(text) == [(name, f"{name}: {said}") for name, said in TURNS]
    assert [source[slice(*text.to_source(*name))] for name in text.labels] == [n for n, _ in TURNS]


@pytest.mark.parametrize(
    "name",
    [
        "Speaker 1",
        "Dr. Ana de la Cruz",
        "mira.s",
        "+1 555-010-0199",
        "Solberg, Mira",
        "Zoe\u0308",
        "Mum 🌸",
    ],
)
def test_names_of_every_kind(name):
    source = written(STYLES["WhatsApp on Android"], [(name, "Hello."), ("Tom", "Hi.")])
    assert [label.speaker for label in find_labels(source)] == [name, "Tom"]


def test_a_header_and_a_line_inside_a_turn_are_no_labels():
    source = "Title: Budget\nDate: Monday\n\n" + written(STYLES["Otter"]) + "Next Steps: none\n"
    assert [label.speaker for label in find_labels(source)] == [name for name, _ in TURNS]


@pytest.mark.parametrize(
    "source",
    [
        "Python: It is a language.\nRust: It is another.\n",
        "Note: I left.\nWarning: You may fall.\n",
        "Intro\n\nRecipe: soup\n\nWe boil it.\n\nRecipe: bread\n\nYou bake it.\n",
        "name: demo\nowner: me\n",
        "Getting Started\n\nYou can install it.\n\nNext Steps\n\nI suggest the guide.\n",
        "09:00 Welcome\nThe chair opens.\n10:00 Coffee Break\nIn the hall.\n",
        "She wrote to the men of\nLondon: I am coming, and to those of\nParis: I am not.\n",
        "09:00 Keynote: The future of boats\n10:00 Panel: Sails and oars\n",
        "John 3:16 I am one verse.\nJohn 3:17 I am the next.\nJohn 3:18 I end.\n",
        "(a) I agree.\n(b) I refuse.\n(a) I agree again.\n(b) I do not.\n",
        "(Laughter) I left.\n(Applause) I came back.\n(Laughter) I sat down.\n",
        "Jib - a sail.\nKeel - a fin.\nMast - a pole that I like.\n",
        "Editor's Note: I cut this.\nKey Points: Do you agree?\nEditor's Note: I did.\n",
        "Lemma. I is finite.\n\nProof. I counted.\n\nLemma. So is J.\n\nProof. I did.\n",
        pytest.param("Boats\nHulls: Why wood?\nSails: Why not?\n" + "Read on. " * 400, id="essay"),
        pytest.param(
            "Ida Crane's View: Why wood?\n{0}\n\nTom Hale's View: Why not?\n{0}".format(
                "Go. " * 500
            ),
            id="viewpoints",
        ),
        'Boats\nIda Crane\n"I love the sea."\n-Tom Hale\nI sailed.\nIda Crane, a pilot, is\nin.',
        "By Sea\n\nBy Sea\n\nI sailed.\n\nOn Land\n\nI walked.\n",
        "# First Days\nI arrived.\n# Last Days\nI left.\n",
    ],
)
def test_lists_and_forms_have_no_speakers(source):
    assert find_labels(source) == []


def speakers(source):
    return [label.speaker for label in find_labels(source)]


SAVED = {
    "with CRLF": lambda text: text.replace("\r", "").replace("\n", "\r\n"),
    "with a byte order mark": lambda text: "\ufeff" + text,
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "with doubled spaces": lambda text: text.replace(" ", "  "),
    "with non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "in a terminal's colours": lambda text: re.sub(r"(?m)^(Mira.*)", "\x1b[1m\\1\x1b[0m", text),
    "under a title": lambda text: "Budget meeting\n" + text,
}


@pytest.mark.parametrize("way", SAVED)
def test_a_transcript_saved_another_way_reads_alike(way):
    for name, style in STYLES.items():
        text = prose(SAVED[way](written(style)), "text")
        assert text.removeprefix("Budget meeting\n\n") == CONVERSATION, name


def test_a_one_word_answer_under_a_name_is_no_name():
    source = written(STYLES["name alone"].replace("\n", "\n\n"), [*TURNS, (TURNS[0][0], "Sure")])
    assert speakers(source) == [name for name, _ in [*TURNS, TURNS[0]]]


def test_a_long_meeting_may_be_mostly_murmurs():
    said = ["I agree", *["mm"] * 5] * 2
    source = "".join(f"{('Ann', 'Luc d’Arcy')[n % 2]}: {s}\n" for n, s in enumerate(said))
    assert speakers(source) == ["Ann", "Luc d’Arcy"] * 6


def test_the_narration_after_a_quoted_exchange_is_nobodys_turn():
    source = "Ann: Why?\nBen: I forget.\nAnn: I see.\n" + "I studied both. " * 400
    assert turns(read_source(source, "text"))[-1] == ("Ann", "Ann: I see.")


def test_a_hearings_labels_end_in_a_full_stop():
    source = "Mr. Varley. I object.\nThe CHAIRMAN. Why?\nMr. Varley. I was not asked.\n"
    assert speakers(source) == ["Mr. Varley", "The CHAIRMAN", "Mr. Varley"]


def test_two_speakers_may_differ_only_after_the_dash():
    source = "Sales - Ann: I called.\nSales - Ben: Did you?\nTom - Roofer: I did."
    assert speakers(source) == ["Sales - Ann", "Sales - Ben", "Tom"]


def test_a_chats_notice_has_no_speaker_no_stamp_and_no_edits():
    lines = ["Calls are encrypted.", "Ann: I came.", "You added Ben", "Ben: Hi."]
    source = "".join(f"3/4/24, 6:2{n} PM - {line}\n" for n, line in enumerate(lines))
    text = read_source(source, "text")
    assert text.prose.split("\n\n") == lines
    assert [said for _, said in turns(text)] == lines[1::2]
    assert not editable(source, "text", "You")


def test_a_cues_times_may_be_whole_seconds():
    assert prose("1\n00:01:10 --> 00:01:13\nAnn rang.\n", "srt") == "Ann rang."


def test_times_inside_a_turn_are_left_out():
    source = "[00:01] Ann: I went\n[00:03] to town.\n10:04\nIt was shut.\n[00:09] Ben: At 10:30?"
    assert prose(source, "text") == "Ann: I went to town.\n\nIt was shut.\n\nBen: At 10:30?"


def test_known_speakers_get_a_label_that_the_source_lacks():
    source, known = "I came.\n\nYou did.", [Turn(0, 7, "Ann"), Turn(9, 17, "agent")]
    text = read_plain(source, known)
    assert turns(text) == [("Ann", "Ann: I came."), ("agent", "agent: You did.")]
    assert [text.to_source(*name) for name in text.labels] == [(0, 0), (9, 9)]
    assert turns(read_plain(source, known, name_speakers=False)) == [
        ("Ann", "I came."),
        ("agent", "You did."),
    ]


def test_a_known_speaker_in_mid_sentence_or_under_a_label_gets_no_new_label():
    assert turns(read_plain("She said I came.", [Turn(9, 16, "Ann")])) == [("Ann", "I came.")]
    source = "Ann: I came.\nBen: You did."
    text = read_plain(source, [Turn(5, 12, "Ann"), Turn(13, 26, "Ben")])
    assert text.prose == source.replace("\n", "\n\n")


def test_labels_can_stay_as_written():
    source = written(STYLES["time after"])
    assert read_plain(source, name_speakers=False).prose.split() == source.split()


def test_markdown_blocks_are_paragraphs_and_code_is_left_out():
    source = dedent(
        """\
        ---
        title: It
        ---
        # Zoë's *lamp*

        > It is
        > bright &amp; \\*new\\*.[^1] ![it](it.png)

        - [x] One
        - Two <span title="it">parts</span>

        ```
        it = 1
        ```

            it = 2

        | Part | Use |
        |---|---|
        | `a b` | [shade](http://it.org "it") |

        <div>
        Raw &lt; <!-- it -->
        </div>

        [^1]: A note.
        """
    )
    assert prose(source, "markdown").split("\n\n") == [
        "Zoë's lamp",
        "It is bright & *new*.",
        *("One", "Two parts", "Part", "Use", "a b", "shade", "Raw <", "A note."),
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_front_matter_with_any_line_end(line_end):
    assert prose("\ufeff---\ntitle: It\n---\nOne".replace("\n", line_end), "markdown") == "One"


def test_two_rules_are_no_front_matter():
    assert prose("One\n\n---\nTwo: 2\n\n---\nThree", "markdown") == "One\n\nTwo: 2\n\nThree"


def test_an_unquoted_tag_hides_only_its_own_paragraph():
    assert prose("Use <title> there.\n\nIt helps.", "markdown") == "Use\n\nIt helps."


@pytest.mark.parametrize(
    ("source", "format", "words", "expected"),
    [
        ("See *it*.", "markdown", "it", True),
        ("# See *it*", "markdown", "it", False),
        ("# See\nit", "markdown", "it", True),
        ("<h2>See <b>it</b></h2>", "html", "it", False),
        ("See [it](x).", "markdown", "it", True),
        ("See [it].\n\n[it]: x", "markdown", "it", False),
        ("See `it`.", "markdown", "it", False),
        ("See $it$.", "markdown", "it", False),
        ("See <kbd>it</kbd>.", "markdown", "it", False),
        ("See <http://a.org/it>.", "markdown", "it", False),
        ("**It**'s here.", "markdown", "It's", False),
        ("> the\n> lamp", "markdown", "the lamp", False),
        ("It&rsquo;s here.", "html", "It’s", True),
        ("the\n  lamp", "html", "the lamp", True),
        ("the <b> lamp</b>", "html", "the lamp", False),
        ("<p><code>a<p>b</p>it", "html", "it", False),
        ("<table><tr><td><code>a<td>it</table>", "html", "it", True),
    ],
)
def test_what_may_be_edited(source, format, words, expected):
    assert editable(source, format, words) == expected


@pytest.mark.parametrize(
    ("source", "format", "name", "expected"),
    [
        ("See it.", "markdown", "AT&T's snake_case", "AT&T's snake_case"),
        ("See it.", "markdown", "*a* [b] <c> &lt; _d_ |", r"\*a\* \[b\] \<c> \&lt; \_d\_ \|"),
        ("it is.", "markdown", "# 1", r"\# 1"),
        ("it is.", "markdown", "1. FC Köln", r"1\. FC Köln"),
        ("it. Yes.", "markdown", "2019", None),
        ("**it**s", "markdown", "C++", None),
        ("**it** is", "markdown", "C++", "C++"),
        ("<div>\nit\n</div>", "markdown", "A*B & C", "A*B &amp; C"),
        ("<p>it", "html", 'AT&T <"x">', 'AT&amp;T &lt;"x"&gt;'),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nit", "vtt", "A&B", "A&amp;B"),
        ("1\n00:00:01,000 --> 00:00:02,000\nit", "srt", "A&B", "A&B"),
    ],
)
def test_a_replacement_is_escaped_or_refused(source, format, name, expected):
    start = source.index("it")
    assert read_source(source, format).escape(name, start, start + 2) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<title>It</title><h1>A</h1><ul><li>B<li>C</ul>D<td>E", "A\n\nB\n\nC\n\nD\n\nE"),
        ("<P>One\n\n two<br>three<br><br>four</p>", "One two three\n\nfour"),
        ("A<script>if (a<b) x='</p>it'</script><style>p{}</style><pre>it</pre>B", "A\n\nB"),
        ("<p title='a > it'>A<!-- <p>it --></b> B", "A B"),
        ("&copy2020 &#x41;&nbsp;&amp;c &nope; a < b & c", "©2020 A &c &nope; a < b & c"),
        ("<p hidden>it<p>A<span style='display: none'>it</span>", "A"),
        ("A<svg><title/><text>it</text></svg><template><p>it</template>", "A"),
        ("A.<sup class=reference><a>[1]</a></sup> B", "A. B"),
        ("A<!-->B<![if x]>C<![nonsense>D<?x ?>E", "ABCDE"),
        ("A <!-- it", "A"),
        ('A <a href="it', "A"),
        ("A <script>it", "A"),
        ("A <script src=x />it</script>B", "A B"),
        ("AT&T", "AT&T"),
        pytest.param("A <b title='&#" + "1" * 5000 + ";'>B", "A B", id="an endless number"),
    ],
)
def test_html_shows_what_a_browser_shows(source, expected):
    assert prose(source, "html") == expected


@pytest.mark.parametrize(
    ("source", "format"),
    [
        ("<div><b>" * 5000 + "It", "html"),
        ("> " * 5000 + "It", "markdown"),
        ("- " * 5000 + "It", "markdown"),
        ("*" * 5000 + "It" + "*" * 5000, "markdown"),
    ],
    ids=["elements", "quotes", "lists", "emphasis"],
)
def test_five_thousand_levels(source, format):
    assert prose(source, format) == "It"


@pytest.mark.parametrize("format", CUES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_cues_read_as_a_transcript_does(format, line_end):
    source = "\ufeff" + "WEBVTT\n\n" * (format == "vtt") + written(CUES[format])
    assert prose(source.replace("\n", line_end), format) == CONVERSATION


def test_a_sentence_runs_on_across_cues():
    source = dedent(
        """\
        WEBVTT - Budget
        Kind: captions

        NOTE it is a draft

        STYLE
        ::cue { color: red }

        first
        00:01.000 --> 00:02.000 align:start
        <v.loud Mira>I sent <00:01.500><c>the</c>

        00:02.000 --> 00:03.000
        <v Mira><i>R&amp;D</i> budget.</v> <v Tom>Good.

        00:03.000 --> 00:04.000
        - Who is that?
        &gt;&gt; ANN: Me.
        """
    )
    text = read_source(source, "vtt")
    assert text.prose == "Mira: I sent the R&D budget.\n\nTom: Good.\n\nWho is that?\n\nANN: Me."
    assert [said for _, said in turns(text)][1:] == ["Tom: Good.", "ANN: Me."]


def test_a_sloppy_srt_file():
    source = (
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>She came</i>\n\nin 1990\n"
        "2\n00:00:02.000 --> 00:00:03.000\nand 1 < 2.\n"
    )
    assert prose(source, "srt") == "She came in 1990 and 1 < 2."


@pytest.mark.parametrize(
    ("source", "format", "message"),
    [
        ("Just prose.\n", "srt", "line 1: 'Just prose.' is outside any cue"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nA\n\nB\n", "vtt", "line 6: 'B' is outside any cue"),
        (
            "1\n00:00:01,000 --> 00:00:02,000\nA\n\n2\n00:0x --> 3\nB",
            "srt",
            "line 6: .* no readable",
        ),
    ],
)
def test_a_broken_cue_is_refused_with_its_line(source, format, message):
    with pytest.raises(ValueError, match=message):
        read_source(source, format)


def cues(*texts, pause=0):
    times = (f"00:{n * (1 + pause):02}.000 --> 00:{n * (1 + pause) + 1:02}.000" for n in range(30))
    return "WEBVTT\n\n" + "".join(
        f"{at}\n{text}\n\n" for at, text in zip(times, texts, strict=False)
    )


@pytest.mark.parametrize(
    "texts",
    [
        [" \nAnn<00:00.500><c> came</c>", "Ann came\n ", "Ann came\nand she", "and she\nleft."],
        ["Ann", "Ann came", "Ann came and", "she left."],
        ["Ann\ncame", "Ann\ncame\nand she", "came\nand she\nleft."],
    ],
)
def test_rolling_captions_are_read_once(texts):
    assert prose(cues(*texts), "vtt") == "Ann came and she left."


def test_rolling_captions_with_voices():
    source = cues("<v A>Hi.", "<v A>Hi.\nSit.", "<v A>Sit.\n<v B>No.", "<v A>No.")
    assert prose(source, "vtt") == "A: Hi. Sit.\n\nB: No.\n\nA: No."


def test_words_that_are_said_again_after_a_pause_are_read_again():
    assert prose(cues("No.", "No.", pause=1), "vtt") == "No. No."


def test_a_voices_class_and_ruby_text():
    source = cues("<v.first-speaker.é Mira>I saw <ruby>Kyoto<rt>kyo</rt></ruby> and <ruby>A<rt>a")
    assert turns(read_source(source, "vtt")) == [("Mira", "Mira: I saw Kyoto and A")]


def test_restructured_text():
    source = dedent(
        """\
        =====
        Lamps
        =====

        :Author: Ann

        Use ``a b``, :func:`c` and *the* `guide <http://it.org>`_ [1]_
        like this::

            for row in it:

                pass

        .. code-block:: python
           :caption: it

           for row in it:

        .. note::
           One note.

           .. code:: c

              it++;

           Two.

        .. it is a comment
           on it

        - An item
          that runs on::

            it = 1

          More.
        - Second

        >>> it
        it

        +----+
        | it |
        +----+

        == ==
        it it

        it it
        == ==

        .. [1] A footnote.
        """
    )
    assert prose(source, "rst").split("\n\n") == [
        *("Lamps", "Ann", "Use a b, c and the guide like this:", "One note.", "Two."),
        *("An item that runs on:", "More.", "Second", "A footnote."),
    ]
    assert prose(source.replace("\n", "\r\n"), "rst") == prose(source, "rst")
    assert read_source("it", "rst").escape("*a* b_", 0, 2) == r"\*a\* b\_"


@pytest.mark.parametrize(
    ("source", "format"),
    [
        ("Run:\n```\nfor row in it:\n```", "text"),
        ("Run `next(it)` now.", "text"),
        ("Run:\n>>> it", "text"),
        ("<p>Run:</p>\n```\nfor row in it:\n\n  it\n```", "markdown"),
        ("import { it } from 'a'\n\nexport const b = {\n\n  it }", "markdown"),
        ("<List show={it => it} />\n\nSee {it} and {% for row in it %}.", "markdown"),
        ("{% highlight py %}\nfor row in it:\n{% endhighlight %}", "markdown"),
        ("```{r it}\nit\n```\n\n::: {.it}\nSee `r it`.\n:::", "markdown"),
        ("On it\n=====\n\nSee ``it``, `it`, :c:`it`, |it|, it_ and `it`_.", "rst"),
        ("Run::\n\n> it\n> it", "rst"),
    ],
)
def test_code_is_never_edited_and_the_prose_after_it_is(source, format):
    text = read_source(source + "\n\nWe like it.", format)
    places = [word.span() for word in re.finditer(r"\bit\b", text.prose)]
    assert [place for place in places if text.is_editable(*place)] == places[-1:] != []


@pytest.mark.parametrize(
    "source", ["~~~\nWe like it.\n~~~", "A `word', it and a `word'.", "```Hi,' I said.''\nSee it."]
)
def test_what_only_looks_like_code(source):
    assert editable(source, "text", "it")


@pytest.mark.parametrize(
    ("source", "hints", "expected"),
    [
        ("WEBVTT is a format.\n\nIt has cues.", [], "text"),
        ("WEBVTT\n\nIt has an arrow --> here.", ["vtt"], "text"),
        ("1\n00:00:01,000 --> 00:00:02,000\nA\n\n2\n00:0x --> 3\nB", [], "text"),
        (cues("Hi."), [], "vtt"),
        ("No tags.", ["html"], "text"),
        ("<!DOCTYPE html><pre>\n# a\n</pre>", [], "html"),
        ("<div>\n\n    <p>A</p><pre>\n# a\n</pre>", [], "html"),
        ("<div align=center>A</div>\n\nUse `it`.", [], "markdown"),
        ("Run:\r\n\r\n    for row in it:\r\n", [], "markdown"),
        ("Run::\n\n    it\n", [], "rst"),
        ("He wrote:\n\n    Dear Ann, it is `late'.\n", [], "text"),
    ],
)
def test_a_guessed_format(source, hints, expected):
    assert guess_format(source, hints) == expected
