"""Tasks in and out: file formats, imports, exports, releases and Hugging Face."""
