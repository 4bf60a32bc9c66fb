import gzip
import json
from base64 import b64decode
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

DEFAULT_QUESTION = "I think my card was stolen"

CLASSIFY_REFERENCE_TEXTS = """({ TextClassifier, splitTokens }, data) => {
    const classifier = new TextClassifier(data);
    return data.reference.texts.map(text => {
        const indices = data.reference.indices[0].map(() => 0);
        splitTokens(text).forEach((token, i) => (indices[i] = classifier.getIndex(token)));
        const [masked, unmasked] = [true, false].map(mask => classifier.classify(indices, mask));
        return { indices, masked: masked.probabilities, unmasked: unmasked.probabilities };
    });
}"""


def get_question_field(lab):
    return lab.root.get_by_role("textbox", name="Question")


def enter_question(lab, question):
    get_question_field(lab).fill(question)
    lab.frames()


def read_texts(lab, selector):
    lab.frames()
    return lab.root.locator(selector).all_text_contents()


def read_contributions(lab):
    values = map(lab.parse, read_texts(lab, ".lab-token-contribution"))
    return dict(zip(read_texts(lab, ".lab-token b"), values, strict=True))


def read_answer(lab):
    """Return the top intent, and its probability in percent."""
    intent, probability = read_texts(lab, "tbody tr:first-child > *")
    return intent, int(probability.strip(">%"))


def test_indices_and_probabilities_match_keras(open_lab):
    lab = open_lab("text")
    assert len(gzip.compress(json.dumps(lab.data).encode())) <= 400_000
    results = lab.evaluate_module("maths/text.js", CLASSIFY_REFERENCE_TEXTS, lab.data)
    reference = lab.data["reference"]
    assert [result["indices"] for result in results] == reference["indices"]
    for key in "masked", "unmasked":
        actual = np.array([result[key] for result in results])
        assert actual == approx(np.array(reference[key]), abs=1e-4)


def test_contributions_and_neighbours_match_numpy(open_lab):
    lab = open_lab("text")
    vocabulary = lab.data["vocabulary"]
    table = np.frombuffer(b64decode(lab.data["embedding_table"]), "<f4").reshape(
        len(vocabulary), -1
    )
    kernel, bias = map(np.array, lab.data["dense_weights"])
    intent = np.argmax(lab.data["reference"]["masked"][0])
    assert read_answer(lab)[0] == lab.data["intents"][intent]

    indices = [vocabulary.index(word) for word in DEFAULT_QUESTION.lower().split()]
    expected = table[indices] @ kernel[:, intent] / len(indices)
    assert list(read_contributions(lab).values()) == approx(expected, abs=0.051)
    terms = [lab.read_number(label) for label in ("Tokens", "+ padding", "+ bias", "= logit")]
    total = expected.sum()
    assert terms == approx([total, 0, bias[intent], total + bias[intent]], abs=0.051)

    lab.root.locator(".lab-token").first.focus()
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "Enter":
        lab.page.keyboard.press(key)
    directions = table / np.linalg.norm(table, axis=1, keepdims=True)
    ranking = np.argsort(-directions @ directions[vocabulary.index("card")])
    neighbours = [vocabulary[index] for index in ranking if index > 1][1:6]
    assert read_texts(lab, ".lab-neighbours b") == neighbours
    expect(lab.root.locator(".lab-token[aria-pressed=true]")).to_be_focused()


def test_the_three_experiments_go_as_the_page_explains(open_lab):
    lab = open_lab("text")
    contributions = read_contributions(lab)
    assert max(contributions, key=contributions.get) == "stolen"
    assert "lost" in read_texts(lab, ".lab-neighbours b")
    for word, is_same_intent in ("stolen", True), ("lost", True), ("stolne", False):
        enter_question(lab, f"I think my card was {word}")
        assert (read_answer(lab)[0] == "lost_or_stolen_card") == is_same_intent
    assert read_texts(lab, ".lab-token-index")[-1] == "[UNK]"

    enter_question(lab, "my card is not working")
    contributions = read_contributions(lab)
    assert contributions["not"] < contributions["working"] / 2
    assert read_answer(lab)[0] == "card_not_working"
    enter_question(lab, "my card is working")
    answer, contributions = read_answer(lab), read_contributions(lab)
    assert answer[0] == "card_not_working"
    enter_question(lab, "working is card my")
    assert (read_answer(lab), read_contributions(lab)) == (answer, contributions)

    lab.press("Restore defaults")
    answer, contributions = read_answer(lab), read_contributions(lab)
    lab.get_slider("Padding").press("End")
    assert (read_answer(lab), read_contributions(lab)) == (answer, contributions)
    lab.root.get_by_role("switch", name="Mask").press("Space")
    lab.assert_status_contains("over 66 vectors")
    assert read_answer(lab)[1] < 15 < 80 < answer[1]
    assert read_contributions(lab)["stolen"] == approx(contributions["stolen"] / 11, abs=0.06)


def test_any_question_stays_text_and_keeps_the_height(open_lab, phone):
    lab = open_lab("text", page=phone)
    height = lab.root.bounding_box()["height"]
    for question in "?!", "<img src=x> constructor", "a " * 250, "w" * 500, "cheque not in balance":
        enter_question(lab, question)
        lab.shows_only_numbers()
        assert ("no tokens" in lab.status.inner_text()) == (question == "?!")
        assert lab.root.bounding_box()["height"] == height
        assert lab.root.locator(".lab").evaluate("lab => lab.scrollWidth <= lab.clientWidth")
        expect(lab.root.locator("img")).to_have_count(0)


@pytest.mark.matrix
def test_the_url_holds_any_question_within_the_limit(open_lab):
    lab = open_lab("text")
    for question, expected in [
        ("£5 & 10% fee?", "£5 & 10% fee?"),
        ("", ""),
        ("a" * 501, DEFAULT_QUESTION),
        ("two\nlines", DEFAULT_QUESTION),
    ]:
        lab.open("?" + urlencode({"question": question, "token": 400}))
        expect(get_question_field(lab)).to_have_value(expected)
        lab.shows_only_numbers()


@pytest.mark.matrix
def test_a_tap_selects_a_token(open_lab, phone):
    lab = open_lab("text", page=phone)
    lab.root.locator(".lab-token", has_text="think").tap()
    expect(lab.root.locator(".lab-neighbour-panel")).to_contain_text("of “think”")
