"""The PLY format, as text or binary in either byte order.

plyfile parses the header. NumPy reads and writes the vertices, which is tens of times faster. Faces and other elements
are copied without being parsed.
"""
