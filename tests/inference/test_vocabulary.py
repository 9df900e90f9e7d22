from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from tokenizers import Tokenizer

from verdictgate.inference.cache import built_folder
from verdictgate.inference.pairs import PairTokenizer
from verdictgate.inference.shipped import CROSS_ENCODERS, ENTAILERS, TOKENIZER
from verdictgate.inference.vocabulary import HubVocabulary, open_vocabulary

PAGES = sorted((Path(__file__).parents[2] / "examples" / "handbook").rglob("*.md"))
ODD = "ｆｕｌｌ ㍿ ½  é\u3000😀𠮷\tПривет\nสวัสดี"


@pytest.mark.parametrize("model", CROSS_ENCODERS + ENTAILERS, ids=lambda model: model.name)
def test_a_built_vocabulary_gives_the_ids_of_the_published_tokenizer(model):
    lines = [line.strip() for page in PAGES for line in page.read_text("utf-8").splitlines()]
    lines = [ODD, *(line for line in lines if any(map(str.isalpha, line)))]
    assert len(lines) > 20
    published = Tokenizer.from_file(str(model.fetch(TOKENIZER)))
    published.no_padding()
    built = PairTokenizer(open_vocabulary(built_folder(model)), max_tokens=512)
    for line in lines:
        ours, theirs = built.pair("年假有几天？", line), published.encode("年假有几天？", line)
        assert (ours.input_ids.tolist(), ours.type_ids.tolist()) == (theirs.ids, theirs.type_ids)


def test_built_pieces_have_the_offsets_of_the_published_tokenizer_in_any_thread():
    model = CROSS_ENCODERS[1]
    published = HubVocabulary(Tokenizer.from_file(str(model.fetch(TOKENIZER))))
    texts = [
        "珠峰高8848米。",
        "最高 35 ℃",
        "  a   b \t\n c  ",
        "a 😀😀 b",
        "ﬁne ㎏ ㈱ x…",
        ODD,
    ] * 20
    with ThreadPoolExecutor(4) as pool:
        built = list(pool.map(open_vocabulary(built_folder(model)).tokens, texts))
    assert built == [published.tokens(text) for text in texts]
