# Calling the Python half of impreg.

bridge <- new.env(parent = emptyenv())

python_bridge <- function() {
  if (is.null(bridge$answer)) {
    entry <- import_entry()
    bridge$most_columns <- entry$MAX_COLUMNS
    bridge$answer <- entry$answer
  }
  bridge
}

# Calls a function of impreg/r/entry.py, and signals its warnings and its error as R conditions.
ask_python <- function(name, ...) {
  answer <- withCallingHandlers(
    python_bridge()$answer(name, ...),
    python.builtin.ImportError = refuse_python # Some libraries are imported only when needed.
  )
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
