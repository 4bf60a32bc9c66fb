import pytest

from tfguide.execution.text import clean_output


@pytest.mark.parametrize(
    "printed",
    [
        "\r1/4 ━━━━ 1s 120ms/step - loss: 9\b\b\r4/4 ━━━━ 0s 8ms/step - loss: 0.5  \n",
        "\x1b[1m4/4\x1b[0m \x1b[32m━━━━\x1b[0m \x1b[1m2s\x1b[0m 900us/step - loss: 0.5\n",
        "4/4 - 0s - 3ms/step - loss: 0.5\n",
    ],
)
def test_a_keras_bar_leaves_the_same_line_however_long_it_took(printed):
    assert clean_output(printed.encode()) == "4/4 - loss: 0.5\n"


def test_a_keras_bar_with_no_metrics_leaves_nothing():
    assert clean_output("4/4 ━━━━ 0s 8ms/step  \n".encode()) == ""


LOOPS = {
    "a total": "for e in tqdm(range(3), mininterval=0): print(e)",
    "no total": "for e in tqdm(iter(range(3)), mininterval=0): print(e)",
    "wiped": "for e in tqdm(range(3), mininterval=0, leave=False): print(e)",
    "written": "for e in tqdm(range(3), mininterval=0): tqdm.write(str(e))",
    "nested": "for e in tqdm(range(3), 'out', mininterval=0):\n"
    "    for _ in tqdm(range(2), 'in', mininterval=0, leave=False): pass\n"
    "    print(e)",
    "shrinking": "bar = tqdm(iter(range(3)), mininterval=0)\n"
    "for e in bar: bar.set_postfix(loss=[0.5] * (3 - e), unit='a/b'); print(e)",
    "bytes": "for e in tqdm(range(3), unit='B', unit_scale=True): sleep(0.2); print(e)",
}


@pytest.mark.parametrize("loop", LOOPS)
def test_tqdm_goes_and_what_the_loop_prints_stays(warm_runner, loop):
    code = (
        f"from time import sleep\nfrom tqdm import tqdm\nprint('  [a]')\n{LOOPS[loop]}\nprint(' z')"
    )
    [output] = warm_runner("bars", code).record.cells[0]["outputs"]
    assert output["text"] == "  [a]\n0\n1\n2\n z\n"
