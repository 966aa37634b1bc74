"""A pydicom decoding plugin for baseline, 12-bit and lossless JPEG, on libjpeg-turbo.

pydicom's own plugins for the last two are under the GPL, or abort on a damaged file.
"""

import re

import imagecodecs
from pydicom import uid
from pydicom.pixels.decoders.base import DecodeRunner

SYNTAXES = (uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit, uid.JPEGLossless, uid.JPEGLosslessSV1)
DECODER_DEPENDENCIES = dict.fromkeys(SYNTAXES, ("imagecodecs",))

_ADOBE_SAYS_YCBCR = re.compile(rb"\xff\xee\x00\x0eAdobe.{6}\x01", re.DOTALL)


def is_available(syntax: str) -> bool:
    return syntax in SYNTAXES


def decode_frame(codestream: bytes, runner: DecodeRunner) -> bytearray:
    """The samples as they were encoded: pydicom converts colour, so that it happens exactly once."""
    space = "RGB" if runner.samples_per_pixel == 3 else None
    pixels = imagecodecs.jpeg8_decode(codestream, colorspace=space, outcolorspace=space)
    if pixels.shape[:2] != (runner.rows, runner.columns):
        raise ValueError("the codestream's size differs from the header's")
    if space and _ADOBE_SAYS_YCBCR.search(codestream):
        runner.set_option("photometric_interpretation", "YBR_FULL")
    runner.set_option("planar_configuration", 0)
    runner.set_option("bits_allocated", 8 * pixels.itemsize)
    return bytearray(pixels.tobytes())
