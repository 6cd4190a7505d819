"""One word in three sentences, and how alike its uses are: python embed.py"""

import numpy as np

import ciyi

rows = ciyi.Encoder().embed(["院子裡的<花>開了。", "她買了一束<花>。", "這件事<花>了三天。"])
rows /= np.linalg.norm(rows, axis=1, keepdims=True)
print((rows @ rows.T).round(2))
