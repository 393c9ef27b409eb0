"""One list of elements from accessibility, OCR and pixel shapes."""
