"""Tags a sentence and suggests links, in a workspace with sense vectors: python senses.py"""

import ciyi

workspace = ciyi.Workspace()
for word in workspace.tag("她每天练习钢琴。"):
    print(word["word"], word["sense"], round(word["confidence"], 2))
for link in workspace.suggest(5):
    print(link["word"], "→", link["head"], round(link["confidence"], 2), link["reason"])
