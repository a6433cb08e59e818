# One variable of a model frame: its coding, as model.matrix() chooses it, and its values.
# The rpy2 bridge runs this file too.

is_coded <- function(values) {
  is.factor(values) || is.logical(values)
}

check_contrasts <- function(contrasts, variables) {
  if (is.null(contrasts)) {
    return(invisible())
  }
  if (!is.list(contrasts) || (length(contrasts) && is.null(names(contrasts)))) {
    refuse(
      'contrasts must be a named list, such as list(group = "contr.sum"); got ',
      shown(contrasts), "."
    )
  }
  for (name in setdiff(names(contrasts), variables)) {
    caution("The model has no variable ", quoted(name), ", so its contrasts are ignored.")
  }
}

# Numbers give NULL. The `matrix` is NULL where each level is compared with the first.
factor_coding <- function(values, name, contrasts, most_columns) {
  given <- contrasts[[name]]
  if (!is_coded(values)) {
    if (!is.null(given)) refuse("contrasts names ", quoted(name), ", which is not a factor.")
    return(NULL)
  }
  if (NCOL(values) > 1L) {
    refuse(quoted(name), " is a matrix of labels or logicals. Give its columns one by one.")
  }
  levels <- if (is.logical(values)) c("FALSE", "TRUE") else levels(values)
  if (length(levels) < 2L) {
    refuse(
      "The factor ", quoted(name), " has fewer than two levels in the complete rows. ",
      "Leave it out of the formula."
    )
  }
  check_encoding(levels, paste("A level of", quoted(name)))
  if (is.null(given)) given <- attr(values, "contrasts")
  if (is.null(given)) given <- getOption("contrasts")[[if (is.ordered(values)) 2L else 1L]]
  # Python refuses a factor that is too wide, so its square matrix is never built.
  simple <- identical(given, "contr.treatment") || length(levels) > most_columns
  matrix <- if (!simple) {
    refusing(paste("Cannot code the factor", quoted(name)), contrast_matrix(levels, given))
  }
  list(levels = levels, contrasts = given, matrix = matrix)
}

contrast_matrix <- function(levels, given) {
  coded <- factor(levels, levels, exclude = NULL)
  if (is.matrix(given)) {
    stats::contrasts(coded, ncol(given)) <- given
  } else {
    stats::contrasts(coded) <- given
  }
  matrix <- as.matrix(stats::contrasts(coded))
  if (!all(is.finite(matrix))) stop("its contrasts must be finite numbers.")
  treatment <- identical(colnames(matrix), levels[-1L]) &&
    all(matrix == diag(length(levels))[, -1L])
  if (!treatment) matrix
}

describe_variable <- function(values, label, expression, coding) {
  if (is.null(coding)) {
    suffixes <- if (NCOL(values) == 1L) list("") else column_suffixes(values)
    maker <- if (is.call(expression)) utils::tail(all.names(expression[[1L]]), 1L)
    basis <- inherits(values, c("poly", "basis")) || any(maker %in% c("poly", "ns", "bs"))
    return(list(type = "numeric", name = label, suffixes = suffixes, basis = basis))
  }
  matrix <- coding$matrix
  contrasts <- if (!is.null(matrix)) {
    rows <- lapply(seq_len(nrow(matrix)), function(row) as.list(as.double(matrix[row, ])))
    list(suffixes = column_suffixes(matrix), matrix = rows)
  }
  list(
    type = "factor", name = label, levels = as.list(paste0(coding$levels)),
    contrasts = contrasts, basis = identical(colnames(matrix)[1L], ".L")
  )
}

column_suffixes <- function(matrix) {
  as.list(paste0(if (is.null(colnames(matrix))) seq_len(ncol(matrix)) else colnames(matrix)))
}

# Codes count from zero, and R's missing integer is negative.
export_values <- function(values, name) {
  if (is.factor(values)) {
    as.integer(values) - 1L
  } else if (is.logical(values)) {
    as.integer(values)
  } else {
    export_numbers(values, name)
  }
}

export_column <- function(values, name) {
  if (NCOL(values) != 1L) {
    refuse(quoted(name), " has ", NCOL(values), " columns, but must be a single one.")
  }
  export_numbers(drop(values), name)
}

# Plain vectors are returned untouched, so that Python can read R's own memory.
export_numbers <- function(values, name) {
  if (is.factor(values) || !typeof(values) %in% c("double", "integer", "logical")) {
    refuse(
      quoted(name), " must hold numbers, but its class is ", quoted(class(values)[1L]), ". ",
      "Convert it first."
    )
  }
  if (!is.object(values) && (is.double(values) || (is.integer(values) && !anyNA(values)))) {
    return(values)
  }
  numbers <- as.double(values)
  dim(numbers) <- dim(values)
  numbers
}
