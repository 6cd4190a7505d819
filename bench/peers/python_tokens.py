"""The paper's three tokenisations, with jieba and xpinyin: TEXT WORDS CHARACTERS PINYIN"""

import re
import sys
import unicodedata
from contextlib import ExitStack
from functools import cache

import jieba
from xpinyin import Pinyin

pinyin = Pinyin()


@cache
def spell(word: str) -> str:
    return str(pinyin.get_pinyin(word, "", tone_marks="numbers"))


with ExitStack() as files:
    text = files.enter_context(open(sys.argv[1], encoding="utf-8"))
    outs = [files.enter_context(open(path, "w", encoding="utf-8")) for path in sys.argv[2:]]
    for written in text:
        line = unicodedata.normalize("NFKC", written).upper()
        words = [word for word in jieba.cut(line) if word.strip()]
        units = (words, re.findall(r"[0-9A-Z]+|\S", line), map(spell, words))
        for out, tokens in zip(outs, units, strict=True):
            print(*tokens, file=out)
