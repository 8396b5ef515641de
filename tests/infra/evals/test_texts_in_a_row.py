from bench._in_a_row import ORDINARY, TARGET_TEXTS, replies_to

URGENT = (
    "Alder Fire 5.3mi NE",
    "crosses PCT mi 2408-2411",
    "Closed: PCT mi 2402-2425",
    "Red Flag Warning until Fri 8pm",
)
ANSWERS = {
    "fires": "Birch Fire 14mi SW",
    "weather": "high 84F",
    "tmrw?": "60% after 1pm",
    "air quality": "AQI 165",
    "where am I": "47.4280, -121.4135",
    "nearest town": "Snoqualmie Pass 1.9mi S",
    "is the trail closed ahead": "Closed: PCT mi 2402-2425",
    "how cold tonight": "low 44F",
    "how big is the alder fire": "1,200 acres",
    "any new fires": "new 1h ago",
}


def test_ten_ordinary_questions_take_few_texts_and_lose_nothing_urgent(demo):
    replies = replies_to(demo, ORDINARY, "+12065550100")

    said = {question: " ".join(texts) for question, texts in zip(ORDINARY, replies, strict=True)}
    assert sum(map(len, replies)) / len(replies) <= TARGET_TEXTS
    assert [one for one in ORDINARY if ANSWERS[one] not in said[one]] == []
    assert [one for one in URGENT if one not in said["fires"]] == []
    assert "You are downwind of Alder Fire" in said["fires"]
    assert " ".join(said.values()).count("Red Flag") == 1
    assert [one for one in URGENT[:3] if one not in said["any new fires"]] == []


def test_whichever_comes_first_brings_all_that_is_urgent(demo):
    missing = {}
    for number, question in enumerate(ORDINARY):
        (texts,) = replies_to(demo, [question], f"+120655501{number:02}")
        missing[question] = [one for one in URGENT if one not in " ".join(texts)]

    ends_before_the_day_asked_about = {"tmrw?": ["Red Flag Warning until Fri 8pm"]}
    assert missing == {question: [] for question in ORDINARY} | ends_before_the_day_asked_about
