from linsep.readers.tabular.stated import cell_text

__all__ = ["cell_text"]
