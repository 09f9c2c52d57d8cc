"""The ``coref-rank`` command.

In go files, folders and standard input (``sources``), which are read as ``records``. ``stream``
runs the pipeline over them, and out comes what one of the ``writers`` makes of each. ``shards``
does that for a folder of outputs, on ``workers``, and ``stamps`` tell which outputs are current.
"""
