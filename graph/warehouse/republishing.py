"""Publishing outside a Dagster run, for what needs no stage: a change to an entity, or an upgrade."""

from ...core.archive import Archive
from ...feeds.removal import current_shows
from ...speech.identification.roster import load_roster
from .publisher import publish


def republish(archive: Archive) -> None:
    publish(archive, current_shows(archive), load_roster(archive).names, embed=False)
