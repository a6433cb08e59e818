# Arguments in the form that survives the trip to Python, which judges their values.
# reticulate would turn a logical or integer NA into an ordinary value, and drop a vector's names.

as_number <- function(value, argument) {
  if (!is.numeric(value) || length(value) != 1L) {
    refuse(argument, " must be one number; got ", shown(value), ".")
  }
  as.double(value)
}

as_numbers <- function(values, argument) {
  if (!is.numeric(values)) refuse(argument, " must be numbers; got ", shown(values), ".")
  as.list(as.double(values))
}

as_text <- function(value, argument) {
  if (!is.character(value) || length(value) != 1L || is.na(value)) {
    refuse(argument, " must be one string; got ", shown(value), ".")
  }
  check_encoding(value, argument)
  as.character(value)
}

as_path <- function(path) {
  path.expand(as_text(path, "path"))
}

as_optional <- function(value, convert, ...) {
  if (!is.null(value)) convert(value, ...)
}

# A range is one number, or a lower and an upper one.
as_range <- function(value, argument) {
  if (!is.numeric(value) || !length(value) %in% 1:2) {
    refuse(argument, " must be a number or a range c(lower, upper); got ", shown(value), ".")
  }
  ends <- c("lower", "upper")
  misnamed <- if (length(value) == 2L) any(nzchar(names(value))) else any(names(value) %in% ends)
  if (length(value) == 2L && setequal(names(value), ends)) {
    value <- value[ends]
  } else if (misnamed) {
    refuse(
      argument, " is a range, so it is unnamed or c(lower = , upper = ); got ", shown(value), "."
    )
  }
  as.double(value)
}

# A named vector or list, as a list whose every element is converted.
as_mapping <- function(values, argument, convert, example) {
  names <- names(values)
  if (!rlang::is_vector(values) || !rlang::is_named(values)) {
    refuse(argument, " needs a name for each value, as in ", example, "; got ", shown(values), ".")
  }
  check_encoding(names, paste("A name in", argument))
  if (anyDuplicated(names)) {
    refuse(argument, " names ", quoted(names[anyDuplicated(names)]), " twice. Keep one.")
  }
  Map(convert, as.list(values), paste0(argument, '[["', names, '"]]'))
}

as_threshold <- function(threshold) {
  if (is.null(names(threshold))) {
    return(as_number(threshold, "threshold"))
  }
  as_mapping(threshold, "threshold", as_number, "c(x = 2)")
}

as_quantity <- function(what, argument = "what") {
  if (missing(what)) refuse(argument, ' is missing. Name a coefficient, or write "a - b".')
  if (is.character(what)) {
    return(as_text(what, argument))
  }
  as_mapping(what, argument, as_number, "c(a = 1, b = -1)")
}

# Names belong to the weights of one combination, so a list of several has none.
as_quantities <- function(what) {
  is_several <- is.character(what) || (is.list(what) && is.null(names(what)))
  if (is_several && length(what)) lapply(unname(what), as_quantity) else list(as_quantity(what))
}

# A square matrix in the order of `names`, which its own names decide if it has them.
as_square <- function(matrix, argument, names) {
  single <- is.numeric(matrix) && length(matrix) == 1L && !is.matrix(matrix)
  if (single) matrix <- as.matrix(unname(matrix))
  if (is.data.frame(matrix) || inherits(matrix, "Matrix")) matrix <- as.matrix(matrix)
  if (!is.matrix(matrix) || !is.numeric(matrix)) {
    refuse(argument, " must be a numeric matrix; got ", shown(matrix), ".")
  }
  given <- unique(Filter(Negate(is.null), dimnames(matrix)))
  if (length(given) && nrow(matrix) == ncol(matrix)) {
    order <- lapply(given, match, x = names)
    if (anyNA(order, recursive = TRUE) || nrow(matrix) != length(names)) {
      refuse(
        argument, " must be unnamed, or have the names ", shown(names), "; got ",
        shown(given[[1L]]), "."
      )
    }
    matrix <- matrix[order[[1L]], order[[length(order)]], drop = FALSE]
  }
  array(as.double(matrix), dim(matrix))
}

# A misspelt argument would otherwise be swallowed by `...`, and its default used.
check_no_more <- function(...) {
  if (...length()) {
    name <- c(stats::na.omit(...names()), "")[1L]
    refuse("Unused argument", if (nzchar(name)) paste("", quoted(name)), ". See the help page.")
  }
}

# R itself passes arguments such as `digits` to some methods, so those refuse only what was meant
# to change the numbers.
check_not_misspelt <- function(...) {
  meant <- grep("^(exp|thr|lev|conf)", ...names(), ignore.case = TRUE, value = TRUE)
  if (length(meant)) refuse("Unused argument ", quoted(meant[1L]), ". See the help page.")
}
