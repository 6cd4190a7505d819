"""Previews a verdict, gives it and takes it back, in a workspace with sense vectors."""

import ciyi

workspace = ciyi.Workspace()
[card] = workspace.queue(n=1)
link = card["hyponym"], card["hypernym"]
print(workspace.reviewer("安", dry_run=True).accept(*link)["effects"])

reviewer = workspace.reviewer("安")
reviewer.accept(*link, confidence=card["confidence"])
print(workspace.accuracy()["all"])
reviewer.undo()
