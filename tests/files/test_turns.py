from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semantics import File, InputError, build, findings, read_corpus
from semantics.files import reading
from semantics.files.markup import VOICE
from semantics.files.speech import subtitle_text
from semantics.files.turns import find_conversation
from semantics.progress import Cancelled
from semantics.storage.sharing import with_text

TALK = [
    ("Ann Lee", "Where do you swim?"),
    ("Omar", "In the lake."),
    ("Ann Lee", "Is it cold?"),
    ("Omar", "No."),
] * 2
WORDS = Counter(["where", "do", "you", "swim", "in", "the", "lake", "is", "it", "cold", "no"] * 2)
CUE = "00:00:01.000 --> 00:00:02.000\n"
SCENE = "KING.\nWho rides there?\n\nFOOL.\nA goose,\nmy lord.\n\nKING.\nFeed it.\n\n"
PLAY = "".join(f"ACT {act}\n\nSCENE I. A road.\n\n{SCENE * 2}" for act in ("I", "II"))


def read(text, name="a.txt", **options):
    return read_corpus(File(name, text.encode()), **options)


@pytest.mark.parametrize(
    ("name", "top", "layout"),
    [
        ("a.txt", "", "{0}: {1}\n"),
        ("a.txt", "", "[00:01:02] {0} (laughing): {1}\n\n"),
        ("a.txt", "", "{0} (00:12):\n{1}\n\n"),
        ("a.txt", "", "{0}   0:12\n{1}\n\n"),
        ("a.txt", "", "0:12\n{0}: {1}\n"),
        ("a.txt", "", "4/3/21, 9:05 PM - {0}: {1}\n"),
        ("a.txt", "", "{2}. {1}\n"),
        ("a.txt", "", "{2}\n{1}\n\n"),
        ("a.vtt", "WEBVTT\n\nNOTE by hand\n\n", "id-7\n" + CUE + "<v {0}>{1}</v>\n\n"),
        ("a.vtt", "WEBVTT\n", CUE + "{0}: {1}\n"),
        ("a.srt", "", "1\n" + CUE + "{0}: {1}\n"),
    ],
)
def test_every_layout_gives_the_same_words_and_speakers(name, top, layout):
    corpus = read(top + "".join(layout.format(who, said, who.upper()) for who, said in TALK), name)
    assert corpus.word_counts.to_dict() == WORDS
    assert corpus.metadata["speaker"].str.title().tolist() == [who for who, _ in TALK]


@pytest.mark.parametrize(
    "layout",
    ["{}. It is late.\n", "[10:01] {}_7: late\n", "{}: It is late.\n", "{}: It is\nlate.\n\n"],
)
def test_speakers_who_ask_nothing(layout):
    text = "".join(map(layout.format, ["ANN", "OMAR"] * 2))
    assert find_conversation([text]).speakers.total() == 4


def test_a_long_text_is_tried_on_parts_from_all_through_it(monkeypatch):
    monkeypatch.setattr("semantics.files.turns._TRIAL", 3_000)
    talk = "".join(f"{who}: {said}\n" for who, said in TALK) * 100
    preface = "It was a long summer.\n" * 400
    assert find_conversation([preface, talk, talk]).speakers == {"Ann Lee": 800, "Omar": 800}
    assert find_conversation(["weir\nSyn: dam\nUsage: rare\nSee: lock\n" * 1_000]) is None


def test_a_transcript_with_short_replies():
    text = "ANN: Hi, Bob.\nBOB: Hi.\nANN: Hot.\nBOB: Yes.\nANN: So.\nBOB: It is.\nANN: Bye."
    assert read(text).metadata["speaker"].tolist() == ["ANN", "BOB"] * 3 + ["ANN"]


def test_a_play_alone_has_speakers_acts_and_scenes():
    corpus = read(PLAY)
    fool = corpus.metadata[corpus.metadata["speaker"] == "FOOL"]
    assert fool["scene"].tolist() == ["ACT I SCENE I"] * 2 + ["ACT II SCENE I"] * 2
    assert corpus.text(fool.index[0]) == "A goose, my lord."
    acts = read(PLAY, split="chapter")
    assert len(acts.metadata) == 2
    assert acts.word_counts.to_dict() == corpus.word_counts.to_dict()
    assert "king" not in corpus.words
    assert read(PLAY, drop_speakers=False).word_counts["king"] == 8


@pytest.mark.parametrize("contents", ["", "ACT I. A road.\n\nACT II. An inn.\n\nTime: today.\n\n"])
@pytest.mark.parametrize(
    "acts",
    [
        ("ACT I", "ACT II"),
        ("FIRST ACT", "SECOND ACT"),
        ("Act the First", "Act the Second"),
        ("Erster Aufzug", "Zweiter Aufzug"),
        ("ACTE PREMIER", "ACTE II"),
        ("ACTO PRIMERO", "ACTO SEGUNDO"),
    ],
)
def test_acts_by_any_name_and_not_by_their_list(contents, acts):
    play = contents + "".join(f"{act}.\n\n{SCENE * 4}" for act in acts)
    assert read(play, split="chapter").metadata["name"].tolist()[-2:] == [f"{a}." for a in acts]
    table = read(play).metadata
    assert table["act"][table["speaker"] == "FOOL"].tolist() == [acts[0]] * 4 + [acts[1]] * 4
    assert set(table["act"]) - {""} == set(acts)


@pytest.mark.parametrize(
    ("opening", "speakers"),
    [
        ("", {}),
        ("INDUCTION\n\nRUMOR.\nOpen your ears.\n\n", {"RUMOR": 1}),
        ("HOST.\nPay!\n\nTINKER.\nNo.\n\nHOST.\nOut!\n\n", {"HOST": 2, "TINKER": 1}),
    ],
)
def test_a_title_a_cast_list_and_a_name_in_a_direction_are_no_speakers(opening, speakers):
    front = "THE GOOSE\n\nCHARACTERS\n\nOLD KING\nFOOL\nMRS. HONK\n\n"
    scene = "SCENE\n\n[A road, with\nOLD KING. Rain.]\n\nMRS. HONK enters.\n\n"
    corpus = read(f"{front}{opening}ACT I\n\n{scene}{SCENE * 6}CURTAIN\n")
    table = corpus.metadata
    assert Counter(filter(None, table["speaker"])) == {"KING": 12, "FOOL": 6} | speakers
    assert corpus.word_counts["honk"] == 2
    assert [corpus.text(i) for i in table.index[-2:]] == ["Feed it.", "CURTAIN"]


def test_a_line_of_a_speech_is_no_heading():
    corpus = read(f"{SCENE * 6}FOOL.\nDo not make a\nscene. This is\nthe end.\n")
    assert corpus.text(len(corpus.metadata) - 1) == "Do not make a scene. This is the end."


def test_an_excerpt_keeps_the_speakers_before_its_first_heading():
    text = f"COOK.\nDinner!\n\nGROOM.\nAt last.\n\nACT II\n\n{SCENE * 6}"
    assert read(text).metadata["speaker"].tolist()[:2] == ["COOK", "GROOM"]


def test_the_first_line_of_a_speech_is_no_title():
    long = "KING.\nI have told you\nthat the goose on the road is mine, and nobody else's.\n\n"
    assert (
        "I have told you that the goose on the…" in read(SCENE * 4 + long).metadata["name"].values
    )


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_kings_with_numbers_and_parts_in_small_letters(gap):
    scene = f"KING OLAF IV{gap}Who is there?\n\nFirst Groom{gap}Your horse.\n\nExit\n\n"
    assert find_conversation([scene * 3]).speakers == {"KING OLAF IV": 3, "First Groom": 3}


def test_stage_directions_stay_in_the_text_but_give_no_key_words_or_unusual_uses():
    scene = (
        "KING.\nEnter, [g]oose.\n\nDrums. Enter a Goose\n\nIt honks.\n\n"
        "FOOL.\n[_Aside._] A goose! [Exit.\n\n"
    )
    corpus = read(scene * 20)
    turns = [(corpus.metadata["speaker"][i], corpus.text(i)) for i in range(6)]
    assert turns == [
        ("KING", "Enter, [g]oose."),
        ("", "Drums. Enter a Goose"),
        ("KING", "It honks."),
        ("", "[_Aside._]"),
        ("FOOL", "A goose!"),
        ("", "[Exit."),
    ]
    found = findings(read(scene * 20, language="en"))
    counts = found.key_words.set_index("word")["count"]
    assert counts["enter"] == counts["goose"] == 20
    assert not {"drums", "aside", "exit"} & {*counts.index, *found.unusual["word"]}


def test_several_plays_stay_whole_until_turns_are_asked_for():
    files = [File(f"{name}.txt", PLAY.encode()) for name in "abc"]
    files.append(File("genres.csv", b"file,genre\na.txt,farce\nb.txt,farce\nc.txt,history"))
    assert read_corpus(files).metadata["genre"].tolist() == ["farce", "farce", "history"]
    turns = read_corpus(files, split="turn").metadata
    assert turns[turns["speaker"] == "FOOL"]["genre"].value_counts()["farce"] == 8


@pytest.mark.parametrize(("split", "documents"), [(None, 4), ("file", 1)])
def test_a_speaker_can_be_left_out(split, documents):
    text = "".join(f"{who}: {said}\n" for who, said in TALK)
    corpus = read(text, without_speakers=["ann lee", "Zoe"], split=split)
    assert sorted(corpus.words) == ["in", "lake", "no", "the"]
    assert len(corpus.metadata) == documents
    assert "The speaker “Zoe” was not found." in corpus.notes


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"0{day}/05/1911, Wind: west.\nWe cut hay.\n\n" for day in range(1, 8)),
        "Weather: wet\nMood: low\nI stayed in.\n\n" * 6,
        "Soup\nIngredients: leeks\nMethod: Boil them.\n\n" * 6,
        "MORNING: We cut hay.\nEVENING: I slept well.\n\n" * 6,
        "3 May.\nWEATHER: It rained.\nWORK: We cut hay.\n\n" * 6,
        "TERM: Osmosis.\nMEANING: Water passes a membrane.\n" * 6,
        "Soup\nINGREDIENTS: Two leeks.\nMETHOD: Boil them.\n" * 6,
        "Verse:\nWhere are you?\nChorus:\nHere I am.\n" * 4,
        "It rained all day. " * 500 + "\n" + SCENE * 3 + "It rained all night. " * 500,
    ],
    ids=["diary", "journal", "recipes", "days", "dated", "glossary", "cookbook", "song", "novel"],
)
def test_labels_that_are_no_speakers_stay(text):
    assert find_conversation([text]) is None


def test_readings_and_editors_notes_go_but_titles_stay():
    corpus = read("｜山道《やまみち》を登る。［＃ここから２字下げ］《論語》を読む。")
    assert corpus.text(0, "") == "山道を登る。《論語》を読む。"


@pytest.mark.parametrize("error", [TypeError, MemoryError, RecursionError])
def test_one_bad_file_never_loses_the_others(monkeypatch, error):
    def read_file(file, *more, real=reading.read_file):
        if file.name == "b.txt":
            raise error
        return real(file, *more)

    monkeypatch.setattr(reading, "read_file", read_file)
    files = [File(f"{name}.txt", b"Some words.") for name in "abc"]
    corpus = read_corpus(files)
    assert corpus.metadata["name"].tolist() == ["a", "c"]
    assert corpus.notes[0].startswith("“b.txt” could not be read.")
    error = Cancelled
    with pytest.raises(Cancelled):
        read_corpus(files)


def test_a_fault_in_unpacking_loses_only_that_archive(monkeypatch):
    monkeypatch.setattr("semantics.files.unpack._in_zip", None)  # calling it raises TypeError
    corpus = read_corpus([File("a.txt", b"Some words."), File("b.zip", b"PK\3\4")])
    assert corpus.metadata["name"].tolist() == ["a"]
    assert "TypeError" in corpus.notes[0]


def test_a_shared_model_does_not_name_a_speaker_who_was_left_out():
    corpus = read("Ann: Tea?\nBo: Hot milk.\n" * 3, without_speakers=["Ann"])
    assert "Ann" not in str(with_text(build(corpus, "counts"), corpus).corpus.source)


PARTS = ["Ann: ", "Bo: ", "KING.", "tea", "tea?", " ", "\n", "\n\n", CUE, "<v Ann>", "<", VOICE]
PARTS += ["ACT I", "1/2/21, 9:05 - ", "7"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=60).map("".join))
def test_no_text_breaks_the_readers_or_gains_words(text):
    try:
        captions = subtitle_text([text])
    except InputError:
        captions = ""
    for source in text, captions:
        if talk := find_conversation([source]):
            said = " ".join(turn.text for turn in talk.turns)
            assert VOICE not in said
            assert said.count("tea") <= text.count("tea")
