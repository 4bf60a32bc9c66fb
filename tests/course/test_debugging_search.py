"""A learner pastes an error, with their own shapes and names, and the right entry comes first."""

import json
import re

import pytest
from searching import results_for
from support import REPOSITORY, Project

PAGE_URL = "lessons/debugging/#"
NO_RESULT = "-"

KERAS_CALL = """Traceback (most recent call last):
  File "C:\\Users\\sam\\flowers\\train.py", line 41, in <module>
    history = net.fit(photos, kinds, epochs=10, validation_split=0.2)
  File "C:\\site-packages\\keras\\src\\utils\\traceback_utils.py", line 124, in error_handler
    raise e.with_traceback(filtered_tb) from None
ValueError: Exception encountered when calling Sequential.call().

{}

Arguments received by Sequential.call():
  • inputs=tf.Tensor(shape=(64, 11), dtype=float32)
  • training=True
  • mask=None"""
NO_BATCH = (
    'Invalid input shape for input Tensor("data:0", shape=(28, 28), dtype=float32) with name '
    "'keras_tensor_33' and path ''. Expected shape (None, 28, 28, 1), but input has incompatible "
    "shape (28, 28)"
)
WRONG_SHAPE = (
    "Input 0 with name 'None' of layer 'dense_18' is incompatible with the layer: expected axis -1 "
    "of input shape to have value 13, but received input with shape (64, 11)"
)
# Logs, fragments, and the wordings of other versions and devices, which no program here produces.
PASTED = {
    "last-line": ["  • mask=None"],
    "no-module": [
        "No module named 'tensorflow'",
        "ERROR: No matching distribution found for tensorflow",
    ],
    "memory": [
        "ResourceExhaustedError: OOM when allocating tensor with shape[32,64,224,224] and type "
        "float on /job:localhost/replica:0/task:0/device:GPU:0 by allocator GPU_0_bfc"
    ],
    "no-batch-axis": [NO_BATCH, KERAS_CALL.format(NO_BATCH), "Invalid input shape"],
    "wrong-shape": [
        WRONG_SHAPE,
        KERAS_CALL.format(WRONG_SHAPE),
        "ValueError: Input 0 with name 'photo' of layer 'functional_17' is incompatible with the "
        "layer: expected shape=(None, 96, 96, 3), found shape=(8, 64, 64, 3)",
        'ValueError: Input 0 of layer "hidden" is incompatible with the layer: expected axis -1 of '
        "input shape to have value 784, but received input with shape (1, 1024)",
    ],
    "wrong-count": [
        "ValueError: Data cardinality is ambiguous. Make sure all arrays contain the same number "
        "of samples.'x' sizes: 891\n'y' sizes: 714",
        "'y' sizes: 714",
    ],
    "label-range": [
        "Received a label value of 10 which is outside the valid range of [0, 10).  Label values: "
        "3 10 2 2 7 1 1 2 9 1 1 2 1 3 1 2 8 2 2 2 1 3 10 3 1 2 2 5 1 3 3 2",
        "\t [[{{node compile_loss/sparse_categorical_crossentropy/SparseSoftmaxCrossEntropyWith"
        "Logits/SparseSoftmaxCrossEntropyWithLogits}}]] [Op:__inference_one_step_on_data_7601]",
    ],
    "text": [
        "ValueError: Invalid dtype: str",
        "ValueError: Invalid dtype: str224",
        "ValueError: Invalid dtype: object",
        "ValueError: Failed to convert a NumPy array to a Tensor (Unsupported object type int).",
        "ValueError: could not convert string to float: 'Southampton'",
    ],
    "list": [
        "ValueError: Unrecognized data type: x=[[5.1, 3.5], [4.9, -3.0]] (of type <class 'list'>)"
    ],
    "dtype-clash": [
        "tensorflow.python.framework.errors_impl.InvalidArgumentError: cannot compute Sub as input "
        "#1(zero-based) was expected to be a double tensor but is a float tensor [Op:Sub] name: ",
        "InvalidArgumentError: cannot compute MatMul as input #1(zero-based) was expected to be a "
        "float tensor but is a int64 tensor [Op:MatMul] name: ",
        "TypeError: Input 'y' of 'AddV2' Op has type int32 that does not match type float32 of "
        "argument 'x'.",
    ],
    "wrong-loss": [
        "Arguments `target` and `output` must have the same rank (ndim). Received: "
        "target.shape=(None,), output.shape=(None, 10)",
        "Argument `output` must have rank (ndim) `target.ndim - 1`. Received: "
        "target.shape=(128, 7), output.shape=(128, 7)",
        "ValueError: Error when computing loss for output 'binary_crossentropy'. Received target "
        "shape (16,) and prediction shape (16, 2).",
    ],
    "no-gradients": [
        "ValueError: No gradients provided for any variable.",
        "TypeError: unsupported operand type(s) for *: 'float' and 'NoneType'",
    ],
    "keras-tensor": [
        "ValueError: A KerasTensor cannot be used as input to a TensorFlow function. A KerasTensor "
        "is a symbolic placeholder for a shape and dtype, used when constructing Keras Functional "
        "models or Keras Functions."
    ],
    "nan": [
        "loss: nan",
        "469/469 - 2s - 4ms/step - accuracy: 0.0987 - loss: nan - val_accuracy: 0.0980 - "
        "val_loss: nan",
    ],
    "stuck": ["loss not decreasing", "loss is stuck", "my loss will not fall"],
    "encoding": [
        "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xe9 in position 0: invalid "
        "continuation byte"
    ],
    "numbers-as-text": [
        "TypeError: Cannot perform reduction 'mean' with string dtype",
        "AttributeError: Can only use .str accessor with string values, not integer",
    ],
    "columns": [
        "ValueError: Exception encountered when calling Normalization.call().\n\nDimensions must "
        "be equal, but are 11 and 12 for '{{node sequential/normalization/Sub}} = Sub[T=DT_FLOAT]"
        "(data, sequential/normalization/Sub/y)' with input shapes: [3,11], [1,12]."
    ],
    "class-names": ["AttributeError: '_MapDataset' object has no attribute 'class_names'"],
    "interpolation": ["ValueError: Invalid interpolation method area specified."],
    "custom-layer": [
        "Exception encountered: Could not locate class 'Attention2D'. Make sure custom classes and "
        "functions are decorated with `@keras.saving.register_keras_serializable()`. If they are "
        "already decorated, make sure they are all imported so that the decorator is run before "
        "trying to load them. Full object config: {'module': None, 'class_name': 'Attention2D', "
        "'config': {'name': 'attention2d_1', 'trainable': True, 'dtype': {'module': 'keras', "
        "'class_name': 'DTypePolicy', 'config': {'name': 'float32'}, 'registered_name': None}}, "
        "'registered_name': 'Attention2D', 'build_config': {'input_shape': [None, 7, 7, 64]}}"
    ],
}


@pytest.fixture
def find_entry(course_site, page):
    """Returns the first result for a pasted text: an anchor, if it is on the page."""
    page.goto(course_site.url)

    def search_site(text):
        # A browser turns the line breaks of a paste into spaces.
        results = results_for(page, text.replace("\n", " "))
        return results[0].removeprefix(PAGE_URL) if results else NO_RESULT

    return search_site


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """The errors of wrong_programs.txt, each with the anchors that fix it."""
    output_path = tmp_path_factory.mktemp("errors") / "errors.json"
    programs_path = "tests/course/wrong_programs.txt"
    Project(REPOSITORY).run("python", "tests/wrong_programs.py", programs_path, output_path)
    return json.loads(output_path.read_text("utf-8"))


@pytest.mark.matrix
@pytest.mark.parametrize("form", ["message", "traceback"])
def test_real_errors_lead_to_their_fixes(course_site, find_entry, errors, form):
    assert [error["source"] for error in errors if not error[form]] == []
    reached, misses = set(), {}
    for error in errors:
        if (entry := find_entry(error[form])) in error["anchor"].split():
            reached.add(entry)
        else:
            misses[error["source"]] = entry
    # Some messages have several causes, so not every program can lead to its own.
    assert len(misses) <= 0.07 * len(errors), misses
    headings = course_site.project.parse_article("lessons/debugging/index.html").select("h3")
    assert {heading["id"] for heading in headings} - reached == {"last-line", "nan", "stuck"}


@pytest.mark.matrix
def test_an_error_without_an_entry_finds_nothing(find_entry, errors):
    uncovered = [error for error in errors if error["anchor"] == NO_RESULT]
    assert {find_entry(error["traceback"]) for error in uncovered} == {NO_RESULT}


@pytest.mark.matrix
def test_a_pasted_message_leads_to_its_entry(find_entry):
    expected = {message: entry for entry, messages in PASTED.items() for message in messages}
    found = {message: find_entry(message) for message in expected}
    assert {message: entry for message, entry in found.items() if entry != expected[message]} == {}


def test_the_table_of_symptoms_links_to_every_entry(course_site):
    article = course_site.project.parse_article("lessons/debugging/index.html")
    linked = {link["href"].removeprefix("#") for link in article.table.select("a")}
    assert {heading["id"] for heading in article.select("h3")} - linked == {"last-line"}


def test_the_page_shows_no_path_or_url_of_the_machine_that_built_it(course_site):
    printed = course_site.project.get_printed_text("debugging")
    assert "Could not locate class" in printed
    assert not re.search(r"0x\w{6}", printed)  # an object's address
    for private in "site-packages", str(course_site.project.root), "shared_object_id":
        assert private not in printed
