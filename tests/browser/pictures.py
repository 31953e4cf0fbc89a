"""A real PNG to attach: hills and a sun over water."""

import math
import struct
import zlib

WIDTH, HEIGHT = 480, 270


def _colour(x, y):
    shade = y // 5
    if y > 175:
        return 75 - shade, 170 - shade, 170 - shade
    if y > 150 + 22 * math.sin(x / 60) + 7 * math.sin(x / 19):
        return 44, 84, 88
    return (
        (255, 244, 214) if math.hypot(x - 330, y - 88) < 28 else (250, 225 - shade, 200 - 2 * shade)
    )


def _chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def harbour_png():
    rows = (
        bytes([0, *(part for x in range(WIDTH) for part in _colour(x, y))]) for y in range(HEIGHT)
    )
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(b"".join(rows))), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*chunk) for chunk in chunks)
