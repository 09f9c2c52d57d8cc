from ..core.arrays import Bools, Ints, Records
from .finder import Spans

MODIFIER: Bools

def list_pieces(records: Records, governors: Ints, spans: Spans) -> list[int]: ...
