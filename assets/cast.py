from ..core.records.feed import Cast
from ..core.slots import CAST
from ..core.store import Summary
from ..feeds.cast import CAST_VERSION, CastSource, read_cast
from .stage import Stage
from .workspace import EpisodeWork


def _source(work: EpisodeWork) -> CastSource:
    return work.workspace.cast_source(work.show, work.episode_id)


def _summarise(work: EpisodeWork, cast: Cast) -> Summary:
    return {
        role: ", ".join(member.name for member in cast.members if member.role == role) or None
        for role in ("speaks", "mentioned", "absent")
    }


cast = Stage(
    CAST,
    "Who the feed says speaks in one episode, who is only mentioned and who is away.",
    version=CAST_VERSION,
    inputs=_source,
    make=lambda work: read_cast(_source(work)),
    summarise=_summarise,
)
