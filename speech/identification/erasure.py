"""Removing what an episode's files hold of a forgotten person's voice."""

import msgspec

from ...core.archive import Archive
from ...core.slots import DIARIZATION
from .decisions import Forgotten, anchored_decisions
from .frames import FRAMES
from .summaries import SUMMARY
from .timeline import build_timeline, mask_of, steps


def erase_forgotten(archive: Archive, episode_id: str) -> None:
    """Each result keeps its fingerprint, so nothing is diarized again. A new diarization needs erasing anew."""
    folder = archive.episode_folder(episode_id)
    anchored = anchored_decisions(archive, episode_id)
    spans = [span for decision, anchor in anchored if isinstance(decision, Forgotten) for span in anchor.spans]
    if not spans or not (stamp := DIARIZATION.stamp(folder)) or not (frames_stamp := FRAMES.stamp(folder)):
        return
    diarization, frames = DIARIZATION.read(folder), FRAMES.read(folder)
    timeline = build_timeline(diarization)
    theirs = mask_of(spans, len(timeline.owners))
    if len(frames.rows(theirs)):
        SUMMARY.path(folder).unlink(missing_ok=True)
        FRAMES.write(folder, frames.without(theirs), frames_stamp.fingerprint)
    shares = timeline.covered_by(spans)
    kept = tuple(
        voiceprint
        for voiceprint in diarization.voiceprints
        if shares.get(voiceprint.voice, 0) < 0.9
        and not (
            voiceprint.voice in shares
            and (theirs & timeline.of(voiceprint.voice))[steps(voiceprint.start_s) : steps(voiceprint.end_s)].any()
        )
    )
    if kept != diarization.voiceprints:
        DIARIZATION.rewrite(folder, msgspec.structs.replace(diarization, voiceprints=kept), stamp)
