import gzip
import json
from urllib.parse import quote

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx
from support import REPOSITORY

TEXT_LENGTH = 200
DEFAULT_PROMPT = "ROMEO:\nWhat light is this that w"

PREDICT_PREFIXES = """({ Transformer }, [json, ids, isMuted]) => {
    const model = new Transformer(JSON.parse(json));
    const results = ids.map((_, index) => model.predict(ids.slice(0, index + 1), isMuted));
    return {
        logits: results.map(({ logits }) => [...logits]),
        attention: results.at(-1).attention.map(heads => heads.map(weights => [...weights])),
    };
}"""

# Appended to the lesson's own layers. Zeroing a head's output kernel is the same as muting it.
STACKED_MODEL = """
model = build_model(causal=True)
rng = np.random.default_rng(0)
model.set_weights([rng.normal(0, 0.5, array.shape) for array in model.get_weights()])
publish(weights=model.get_weights())
for layer in model.layers:
    if isinstance(layer, layers.MultiHeadAttention):
        arrays = layer.get_weights()
        arrays[-2][1] = 0
        layer.set_weights(arrays)
publish(logits=model(np.array([[3, 1, 4, 1, 5]]))[0])
"""
STACKED_SETTINGS = """
import keras
import numpy as np
from keras import layers
from tfguide import publish

vocabulary_size, CONTEXT, WIDTH, HEADS, BLOCKS, LEARNING_RATE = 7, 6, 10, 3, 2, 0.1
"""


@pytest.fixture
def lab(open_lab):
    return open_lab("attention")


def predict_prefixes(lab, weights, ids, is_muted=()):
    arguments = [json.dumps(weights), ids, list(is_muted)]
    return lab.evaluate_module("network/transformer.js", PREDICT_PREFIXES, arguments)


def read_continuation(lab):
    lab.wait_until_idle()
    return "".join(lab.root.locator(".lab-script span").all_text_contents())


def continue_prompt(lab, prompt):
    lab.root.get_by_label("Prompt").fill(prompt)
    return read_continuation(lab)


def read_attention(lab):
    lab.wait_until_idle()
    weights = lab.root.locator(".lab-head span").evaluate_all(
        "cells => cells.map(cell => Number(cell.style.getPropertyValue('--weight')))"
    )
    return np.reshape(weights, (lab.root.locator(".lab-head").count(), -1))


def test_logits_and_attention_match_keras_at_every_window_length(lab):
    reference = lab.data["reference"]
    actual = predict_prefixes(lab, lab.data["weights"], reference["ids"])
    for name in "logits", "attention":
        assert np.array(actual[name]) == approx(np.array(reference[name]), abs=1e-4)
    assert len(gzip.compress(json.dumps(lab.data).encode())) <= 400_000


def test_two_blocks_with_a_muted_head_match_keras(lab, warm_runner):
    source = (REPOSITORY / "snippets/attention.py").read_text("utf-8")
    definitions = source[source.index("class Position") : source.index("model = build_model(")]
    run = warm_runner("stacked", STACKED_SETTINGS + definitions + STACKED_MODEL)
    assert run.failure is None, str(run.failure)
    data = run.record.data
    actual = predict_prefixes(lab, data["weights"], [3, 1, 4, 1, 5], [False, True, False])
    assert np.array(actual["logits"]) == approx(np.array(data["logits"]), abs=1e-4)


def test_the_displays_show_the_results_of_keras(lab):
    reference, vocabulary = lab.data["reference"], lab.data["vocabulary"]
    continue_prompt(lab, "".join(vocabulary[index] for index in reference["ids"]))
    assert read_attention(lab) == approx(np.array(reference["attention"][0]), abs=1e-3)
    shares = np.exp(np.array(reference["logits"][-1]) / 0.7)
    expected = np.sort(100 * shares / shares.sum())[::-1]
    texts = lab.root.locator(".lab-share").all_inner_texts()
    assert [int(text.strip(">%")) for text in texts[:7]] == approx(expected[:7], abs=1)


def test_sampling_is_in_proportion_to_the_probabilities(lab):
    ids = lab.evaluate_module(
        "maths/sampling.js",
        """({ sampleId }) => Array.from({ length: 100 }, (_, index) =>
            sampleId(Float64Array.of(0, 0.2, 0, 0.5, 0.3), (index + 0.5) / 100))""",
    )
    assert np.bincount(ids).tolist() == [0, 20, 0, 50, 30]


def test_experiment_1_only_temperature_0_repeats_its_text(lab):
    initial_attention = read_attention(lab)
    for temperature in 2, 0:
        lab.type("Temperature", temperature)
        text = read_continuation(lab)
        lab.press("Write again")
        assert len(text) == TEXT_LENGTH
        assert (read_continuation(lab) == text) == (temperature == 0)
        assert np.array_equal(read_attention(lab), initial_attention)
    assert text.count(text[-15:]) >= 2


def test_experiment_2_text_before_the_window_changes_nothing(lab):
    text = read_continuation(lab)
    assert read_attention(lab)[:, -4:].sum(axis=1).mean() > 0.5
    assert continue_prompt(lab, f"Enter a ghost. {DEFAULT_PROMPT}") == text
    assert continue_prompt(lab, f"{DEFAULT_PROMPT[:-1]}b") != text


def test_experiment_3_without_heads_only_the_last_character_matters(lab):
    edited_prompt = f"{DEFAULT_PROMPT[:-2]}Kw"
    for switch in lab.root.get_by_role("switch").all():
        switch.press("Space")
    text = read_continuation(lab)
    lab.assert_status_contains("only the latest character")
    assert not read_attention(lab).any()
    assert continue_prompt(lab, edited_prompt) == text


def test_a_tap_or_an_arrow_key_selects_a_character_and_shows_its_window(open_lab, phone):
    lab = open_lab("attention", page=phone)
    text = read_continuation(lab)
    index = next(index for index in range(2, TEXT_LENGTH) if text[index].isalpha())
    lab.root.locator(".lab-script span").nth(index).tap()
    lab.assert_status_contains(f"Character {index + 1} is “{text[index]}”")
    window = (DEFAULT_PROMPT + text[:index])[-32:].replace(" ", "·").replace("\n", "¶")
    expect(lab.root.locator(".lab-head").first).to_have_text(f"1{window}")
    expect(lab.root.locator(".lab-bars .lit b")).to_have_text(text[index])
    lab.get_slider("Character").press("End")
    expect(lab.root.locator(".lab-script .selected")).to_have_count(1)
    lab.assert_status_contains(f"Character {TEXT_LENGTH} is")


def test_unusual_prompts_are_explained_and_keep_the_height(open_lab, phone):
    lab = open_lab("attention", page=phone)
    height = lab.root.bounding_box()["height"]
    for prompt, known_text, message in (
        ("<b>é😀</b>", "bb", "such as “<”"),
        ("😀", "", "such as “😀”"),
        ("", "", "starts from a new line"),
        ("a " * 250, "a " * 250, "Character 1 is"),
    ):
        assert len(continue_prompt(lab, prompt)) == TEXT_LENGTH
        assert lab.root.locator(".lab-script b").text_content() == known_text
        lab.assert_status_contains(message)
        lab.shows_only_numbers()
        assert lab.root.bounding_box()["height"] == height


def test_a_prompt_over_the_limit_is_refused(open_lab):
    lab = open_lab("attention", f"?prompt={quote('a' * 501)}")
    field = lab.root.get_by_label("Prompt")
    expect(field).to_have_value(DEFAULT_PROMPT)
    field.fill("a" * 501)
    expect(lab.root.locator(".lab-prompt > span")).to_have_text("At most 500 characters.")
    expect(field).to_have_value(DEFAULT_PROMPT)
