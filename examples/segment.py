"""Words, characters and pinyin: python segment.py"""

import ciyi

for unit in ("word", "char", "pinyin"):
    print(ciyi.segment("我去銀行換了3.5萬", unit))
