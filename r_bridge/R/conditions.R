# Errors and warnings. The rpy2 bridge runs this file too.

refuse <- function(...) {
  stop(errorCondition(paste0(...), class = "impreg_error"))
}

caution <- function(...) {
  warning(warningCondition(paste0(...), class = "impreg_warning"))
}

# R's own complaints about a user's formula or data become impreg's, with a lead-in.
refusing <- function(lead, code) {
  tryCatch(code, error = function(error) {
    if (inherits(error, "impreg_error")) stop(error)
    refuse(lead, ": ", conditionMessage(error))
  })
}

check_encoding <- function(text, what) {
  if (!all(validEnc(text))) {
    refuse(what, " is not valid text: ", shown(text[!validEnc(text)][1L]), ". See iconv().")
  }
}

quoted <- function(names) {
  paste0('"', names, '"', collapse = ", ")
}

# A user's value for a message, on one short line.
shown <- function(value, most = 80L) {
  if (is.object(value) && !is.language(value)) {
    return(paste("an object of class", quoted(class(value)[1L])))
  }
  text <- paste(trimws(deparse(value, nlines = 3L)), collapse = " ")
  if (nchar(text) > most) paste0(substr(text, 1L, most - 3L), "...") else text
}
