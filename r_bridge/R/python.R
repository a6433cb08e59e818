# Finding the Python half of impreg, and calling it.

bridge <- new.env(parent = emptyenv())

# Evaluated while the package is being installed, when the working folder is r_bridge/.
checkout <- normalizePath("..", winslash = "/")

python_bridge <- function() {
  if (is.null(bridge$answer)) {
    entry <- import_entry()
    bridge$most_columns <- entry$MAX_COLUMNS
    bridge$answer <- entry$answer
  }
  bridge
}

import_entry <- function() {
  # Otherwise reticulate would download a Python of its own, which cannot have impreg.
  if (!nzchar(Sys.getenv("RETICULATE_USE_MANAGED_VENV"))) {
    Sys.setenv(RETICULATE_USE_MANAGED_VENV = "no")
    on.exit(Sys.unsetenv("RETICULATE_USE_MANAGED_VENV"))
  }
  entry <- tryCatch(reticulate::import("impreg.r.entry"), error = function(error) {
    cause <- strsplit(conditionMessage(error), "\n", fixed = TRUE)[[1L]][1L]
    refuse("impreg's Python package did not load (", cause, "). ", installation_advice())
  })
  version <- getNamespaceVersion("impreg")[[1L]]
  if (!identical(entry$VERSION, version)) {
    refuse(
      "impreg is version ", version, " in R but ", entry$VERSION, " in Python. ",
      installation_advice()
    )
  }
  entry
}

installation_advice <- function() {
  python <- if (reticulate::py_available()) reticulate::py_config()$python else "python3"
  known <- file.exists(file.path(checkout, "impreg", "r", "entry.py"))
  paste0(
    "Run this in a terminal, then restart R:\n\n  ",
    shQuote(python), " -m pip install ", shQuote(if (known) checkout else "/path/to/checkout"),
    "\n\nThe path is that of impreg's source folder, which holds pyproject.toml. ",
    "To use another Python (3.11 or later), set RETICULATE_PYTHON before R starts."
  )
}

# Calls a function of impreg/r/entry.py, and signals its warnings and its error as R conditions.
ask_python <- function(name, ...) {
  answer <- python_bridge()$answer(name, ...)
  for (message in answer$warnings) caution(message)
  if (!is.null(answer$error)) refuse(answer$error)
  answer$value
}

# reticulate turns a vector into a Python list, and giving it a `dim` first makes R copy it. Only
# its converter of data frames, which it does not export, lets NumPy read R's own memory.
share_columns <- function(columns) {
  share <- get0("r_convert_dataframe", asNamespace("reticulate"))
  if (is.null(share)) lapply(columns, as.array) else share(columns, FALSE)
}

# A table from Python is its row names, if it has any, and a named list of columns.
import_table <- function(table) {
  frame <- list2DF(lapply(table$columns, import_values))
  if (!is.null(table$index)) rownames(frame) <- make.unique(as.character(table$index))
  frame
}

import_values <- function(values) {
  if (is.list(values)) {
    values <- vapply(values, function(value) if (is.null(value)) NA_character_ else value, "")
  }
  dim(values) <- NULL
  if (anyNA(values)) values[is.na(values)] <- NA
  values
}
