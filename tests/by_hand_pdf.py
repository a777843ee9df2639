"""Small PDFs, written out or put together from others."""

import io

import pypdfium2


def written(content, page="", trailer=""):
    """One page of 400 x 300 points, with Helvetica as /F."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Contents 4 0 R/Resources<</Font<</F {font}>>>>{page}>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    ]
    body = "".join(f"{number} 0 obj{own}\nendobj\n" for number, own in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF\n".encode("cp1252")


def says(text, x, y, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def bound(*documents):
    whole = pypdfium2.PdfDocument.new()
    for document in documents:
        whole.import_pages(pypdfium2.PdfDocument(document))
    return saved(whole)


def with_pictures(*placed):
    """An A4 page. Each picture comes with its left, its top and its width, in points."""
    document = pypdfium2.PdfDocument.new()
    page = document.new_page(595, 842)
    for picture, left, top, width in placed:
        height, image = width * picture.height / picture.width, pypdfium2.PdfImage.new(document)
        image.set_bitmap(pypdfium2.PdfBitmap.from_pil(picture.convert("RGB")))
        image.set_matrix(pypdfium2.PdfMatrix(width, 0, 0, height, left, 842 - top - height))
        page.insert_obj(image)
    page.gen_content()
    return saved(document)


def scanned(document, dpi=200, degrees=0.7):
    page = pypdfium2.PdfDocument(document)[0].render(dpi / 72).to_pil().convert("L")
    page = page.rotate(degrees, 3, fillcolor=255).point(lambda level: 0.94 * level)
    page.save(file := io.BytesIO(), "PDF", resolution=dpi)
    return file.getvalue()
