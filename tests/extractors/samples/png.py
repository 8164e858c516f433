from io import BytesIO

from PIL import Image, ImageDraw, PngImagePlugin


def sample(text: str) -> bytes:
    """The text is both drawn and given as the description, which is read without OCR."""
    picture = Image.new("L", (480, 60), 255)
    ImageDraw.Draw(picture).text((10, 15), text, font_size=24)
    properties = PngImagePlugin.PngInfo()
    properties.add_text("Description", text)
    buffer = BytesIO()
    picture.save(buffer, "PNG", pnginfo=properties)
    return buffer.getvalue()
