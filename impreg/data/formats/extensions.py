"""The format that each extension stands for."""

from pathlib import Path

_DELIMITED = (".csv", ".tsv", ".tab", ".txt", ".dat")
EXTENSIONS = {
    **dict.fromkeys((*_DELIMITED, *(f"{suffix}.gz" for suffix in _DELIMITED)), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "Excel"),
    **dict.fromkeys((".parquet", ".parq", ".pq"), "Parquet"),
    **dict.fromkeys((".rds", ".rdata", ".rda"), "R"),
    ".dta": "Stata",
    **dict.fromkeys((".sav", ".zsav", ".por"), "SPSS"),
    **dict.fromkeys((".sas7bdat", ".xpt"), "SAS"),
}


def format_by_extension(path: Path) -> str | None:
    for extension, file_format in EXTENSIONS.items():
        if path.name.lower().endswith(extension):
            return file_format
    return None
