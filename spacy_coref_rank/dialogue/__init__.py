"""Who speaks, and to whom: a transcript's turns, quotations, their tags, and vocatives.

The mention table goes in, and comes out with each mention's speaker. After the decoder,
``quotations`` gives each quotation one.
"""
