"""Picture files for tests."""

from io import BytesIO

from PIL import Image


def png(colour="red", size=(120, 100)):
    file = BytesIO()
    Image.new("RGB", size, colour).save(file, "PNG")
    return file.getvalue()
