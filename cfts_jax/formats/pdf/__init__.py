"""Searchable PDF: the pages as they were, with the words that were read as invisible text."""

from cfts_jax.errors import InputError

try:
    from cfts_jax.formats.pdf.document import write_searchable
except ModuleNotFoundError as error:
    raise InputError(f"writing PDF needs the `pdf` extra: pip install '.[pdf]' ({error})") from None

__all__ = ["write_searchable"]
