from ..core.arrays import Bools, Ints, Records
from ..mentions.finder import Spans

MODIFIER: Bools

def list_pieces(records: Records, governors: Ints, spans: Spans) -> list[int]: ...
