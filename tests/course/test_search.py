"""What a learner searches for in our course, and where it takes them."""

import re
from functools import cache

import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from readers import PHONE
from searching import results_for

GRADIENT = "lessons/fibonacci/#walking-downhill-in-fog"
TAPE = "lessons/fibonacci/#one-step-by-hand"
FIRST_RESULTS = {
    "GradientTape": TAPE,
    "tf.GradientTape": "lessons/backprop/#the-tape-does-the-same",
    "gradiant": GRADIENT,
    "lerning rate": GRADIENT,
    "reduce_mean": "lessons/tensors/#arithmetic-without-loops",
    "Dense": "lessons/mlp/#build-it-with-keras",
    "keras.layers.Dense": "lessons/mlp/#build-it-with-keras",
    "tf.function": "lessons/backprop/#what-tffunction-traces",
    "tf.cast": "lessons/tensors/#the-trap-integers-and-floats-do-not-mix",
    "softmax": "lessons/mnist/#logits-and-softmax",
    "overfiting": "lessons/overfitting/#pattern-and-accident",
    "standardize": "lessons/click_linear/#points-close-together",
    "mse": "lessons/weighted_sum/#how-wrong-is-it",
    "crossentropy": "lessons/mnist/#a-loss-for-choices",
    "normalise": "lessons/penguins/#scale-with-normalization",
    "optimizer": "lessons/fibonacci/#many-steps",
    "NaN": "lessons/click_linear/#raw-pixels",
    "what is a confusion matrix": "lessons/mnist/#look-past-the-score",
    "GPU": "lessons/tensors/#broadcasting",  # the manual has this in a heading
    "install": "manual/#install",
}


def test_a_learner_finds_the_section_that_teaches_it(course_site, page):
    page.goto(course_site.url)
    assert {query: results_for(page, query)[0] for query in FIRST_RESULTS} == FIRST_RESULTS
    assert "lessons/mlp/#train-it" in results_for(page, "model.fit")[:2]
    assert "glossary/#term-epoch" in results_for(page, "epoch")[:2]
    assert "glossary/#term-rank" in results_for(page, "rank")[:2]
    assert "lessons/tensors/#the-matrix-product" in results_for(page, "matmul")[:2]
    assert results_for(page, "--hint")
    assert not results_for(page, "xylophone")


@pytest.mark.parametrize(
    "start",
    sample_cases(["lessons/tensors/", "lessons/mnist/", "lessons/mnist/#look-past-the-score"]),
)
def test_on_a_phone_a_result_lands_at_its_heading(course_site, new_page, start):
    page = new_page(**PHONE)
    page.goto(course_site.url + start, wait_until="networkidle")
    page.evaluate("scrollTo(0, 900)")
    page.tap(".md-header__button[for=__search]")
    expect(page.locator("body")).to_have_attribute("data-md-scrolllock", "")
    results_for(page, "confusion matrix")
    page.tap(".md-search-result a[href$='mnist/#look-past-the-score']")
    heading = page.locator("#look-past-the-score")
    expect(heading).to_be_attached()
    expect(page.locator(".md-search__overlay")).to_have_css("opacity", "0")
    page.wait_for_load_state("networkidle")
    page.wait_for_function("document.getAnimations().length === 0")
    expect(heading).to_be_in_viewport()
    assert 40 < heading.bounding_box()["y"] < 130


def test_every_term_links_to_a_section_that_has_it(course_site):
    article_at = cache(course_site.project.parse_article)
    links = article_at("glossary/index.html").select("dt[id] a, td[id] a")
    assert len(links) > 90
    for link in links:
        path, _, anchor = link["href"].removeprefix("../").partition("#")
        article = article_at(f"{path}index.html")
        text = ""
        for part in (article.find(id=anchor) if anchor else article.h1).next_siblings:
            if re.fullmatch("h[23]", part.name or ""):
                break
            text += part.text
        assert link.text.lower()[:-1] in " ".join(text.lower().split()), link
