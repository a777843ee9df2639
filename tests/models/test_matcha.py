import pytest
import torch
from PIL import Image
from tokenizers import Tokenizer, models
from transformers import (
    Pix2StructConfig,
    Pix2StructForConditionalGeneration,
    Pix2StructImageProcessor,
    PreTrainedTokenizerFast,
)

import chartdata
from chartdata.models import matcha

WORDS = ["<pad>", "</s>", "Day", "|", "Count", "<0x0A>", "Mon", "Tue", "1", "2"]
TABLES = {
    "white": "Day | Count <0x0A> Mon | 1",
    "red": "Day | Count <0x0A> Tue | 2 <0x0A> Mon | 1",
    "blue": "Day " + "| 1 " * 40,
}


def picture(colour):
    return Image.new("RGB", (64, 48), colour)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tiny Pix2Struct that has learned one table for each colour."""
    folder = tmp_path_factory.mktemp("matcha")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "d_kv": 16, "d_ff": 32, "dropout_rate": 0.0}
    config = Pix2StructConfig(
        text_config=sizes | {"vocab_size": len(WORDS), "num_layers": 1, "num_heads": 2},
        vision_config=sizes | {"num_hidden_layers": 1, "num_attention_heads": 2, "initializer_range": 0.02},
    )
    model, processor = Pix2StructForConditionalGeneration(config), Pix2StructImageProcessor(max_patches=8)
    inputs = processor([matcha.with_prompt(picture(colour)) for colour in TABLES], return_tensors="pt")
    rows = [torch.tensor([*map(WORDS.index, table.split()), 1]) for table in TABLES.values()]
    labels = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-100)[:, :70].contiguous()
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(250):
        optimiser.zero_grad()
        model(**inputs, labels=labels).loss.backward()
        optimiser.step()
    vocabulary = Tokenizer(models.WordLevel({word: code for code, word in enumerate(WORDS)}, "<pad>"))
    for part in (
        model,
        processor,
        PreTrainedTokenizerFast(tokenizer_object=vocabulary, pad_token="<pad>", eos_token="</s>"),
    ):
        part.save_pretrained(folder)
    return folder


def test_tables_of_different_lengths_share_a_batch_and_a_runaway_is_stopped(folder):
    short, long, runaway = matcha.Matcha(str(folder), torch.device("cpu"))(list(map(picture, TABLES)))
    assert (short.text, short.ending) == (TABLES["white"], "complete")
    assert (long.text, long.ending) == (TABLES["red"], "complete")
    assert (runaway.text, runaway.ending) == ("Day | 1", "repeating")


def test_output_past_the_limit_is_marked_cut_off(folder, monkeypatch):
    monkeypatch.setattr(matcha, "MAX_TOKENS", 3)
    (decoded,) = matcha.Matcha(str(folder), torch.device("cpu"))([picture("red")])
    assert (decoded.text, decoded.ending) == ("Day | Count", "cut_off")


def test_auto_asks_matcha_only_about_the_charts_that_it_cannot_vouch_for(folder, examples):
    whole = Image.open(examples / "bars.png")
    without_axis = whole.crop((whole.width // 6, 0, *whole.size))
    sure, unsure = chartdata.Extractor(device="cpu", matcha=folder).extract_many([whole, without_axis])
    assert (sure.route, sure.status, sure.evidence.decoded, "matcha" in sure.weights) == ("auto", "ok", None, False)
    assert (unsure.status, unsure.weights["matcha"]) == ("check", folder.name)


def test_the_matcha_route_decodes_every_bar_chart_and_does_not_trust_the_table(folder, examples):
    chart = chartdata.Extractor(route="matcha", device="cpu", matcha=folder).extract(examples / "bars.png")
    assert chart.evidence.decoded.text.startswith("Day")
    assert (chart.status, chart.weights["matcha"]) == ("check", folder.name)


def test_equal_values_in_different_rows_are_not_a_runaway():
    assert matcha.runaway_start([token for row in range(40) for token in (100 + row, 3, 8, 5)]) is None


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(chartdata.ModelError, match="does not hold a whole Matcha model"):
        matcha.Matcha(str(tmp_path), torch.device("cpu"))
