from types import SimpleNamespace

from podfacts.core import progress


def test_steps_that_end_together_give_their_joint_pace(monkeypatch):
    lines, clock = [], iter([0, 120, 120, 240, 240, 360, 360])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=clock.__next__))
    monkeypatch.setattr(progress, "log", SimpleNamespace(info=lambda line, *values: lines.append(line % values)))
    reading = progress.Progress("Reading", 6, at_once=2)
    for _ in range(6):
        reading.advance()
    assert lines == ["Reading: 33%, about 4 min left", "Reading: 66%, about 2 min left"]
